'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { UnlessArchived } from '@/components/ui/archived';
import { Button, ButtonLink, Link } from '@/components/ui/button';
import { Card, EmptyState, Page } from '@/components/ui/page';
import { Badge, Notice, type Tone } from '@/components/ui/status';
import { hiddenHeading, numeric, Table, Td } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { OutputOf } from '@/lib/core/api/routes';
import { formatDuration } from '@/lib/core/format';
import { describeVerdict } from '@/lib/core/labels/names';

type Reviews = OutputOf<'GET /projects/{project}/reviews'>;

const STATUSES: Record<Reviews['items'][number]['status'], [string, Tone, action: string]> = {
  in_progress: ['In progress', 'accent', 'Continue'],
  set_aside: ['Set aside', 'warn', 'Resume'],
  revisable: ['Submitted', 'ok', 'Revise'],
  final: ['Final', 'neutral', 'View'],
  late: ['Late, not counted', 'warn', 'View'],
};

export function OwnReviews({ project, page }: { project: string; page: Reviews }): ReactNode {
  const router = useRouter();
  const action = useAction({ refresh: false });
  const href = (run: string): string => `/p/${project}/review?run=${run}`;
  const resume = (run: string): Promise<boolean> =>
    action.run(async () => {
      await api('POST /projects/{project}/claims', { project, run });
      router.push(href(run));
    });
  const start = (
    <UnlessArchived>
      <ButtonLink variant="primary" href={`/p/${project}/review`}>
        Review a run
      </ButtonLink>
    </UnlessArchived>
  );

  if (page.items.length === 0) {
    return (
      <Page title="My reviews">
        <EmptyState
          title="No reviews yet"
          description="Your drafts and reviews will be listed here."
          actions={start}
        />
      </Page>
    );
  }
  return (
    <Page
      title="My reviews"
      description="You can revise a review until all of its run's reviews are in. Every version is kept."
      actions={start}
    >
      <Notice tone="danger">{action.error}</Notice>
      <Card flush>
        <Table
          label="My reviews"
          columns={[
            'Run',
            'Your answer',
            'Ruling',
            'Status',
            numeric('Active time'),
            'Updated',
            hiddenHeading('Action'),
          ]}
        >
          {page.items.map((item) => {
            const [status, tone, verb] = STATUSES[item.status];
            return (
              <tr key={item.run}>
                <Td className="w-1/3 max-w-0">
                  <Link href={href(item.run)} className="block truncate hover:underline">
                    <span className="font-medium">{item.runName}</span>
                    <span className="block truncate text-xs text-muted">{item.task}</span>
                  </Link>
                </Td>
                <Td>
                  {item.answer && describeVerdict(item.answer)}
                  <span className="block text-xs text-muted">{item.className}</span>
                </Td>
                <Td>{item.ruling && describeVerdict(item.ruling)}</Td>
                <Td>
                  <Badge tone={tone}>{status}</Badge>
                  {item.hasUnsubmittedRevision && (
                    <span className="block text-xs text-warn">
                      {item.status === 'revisable'
                        ? 'Revision not submitted yet'
                        : 'Closed before you submitted your revision'}
                    </span>
                  )}
                </Td>
                <Td numeric>{formatDuration(item.activeMs)}</Td>
                <Td className="text-muted">
                  <Time value={item.updatedAt} />
                </Td>
                <Td numeric>
                  {item.status === 'set_aside' ? (
                    <UnlessArchived>
                      <Button size="sm" onClick={() => resume(item.run)}>
                        {verb}
                      </Button>
                    </UnlessArchived>
                  ) : (
                    <ButtonLink size="sm" href={href(item.run)}>
                      {verb}
                    </ButtonLink>
                  )}
                </Td>
              </tr>
            );
          })}
        </Table>
      </Card>
      {page.nextCursor && (
        <ButtonLink className="self-center" href={`?cursor=${page.nextCursor}`}>
          Older reviews
        </ButtonLink>
      )}
    </Page>
  );
}
