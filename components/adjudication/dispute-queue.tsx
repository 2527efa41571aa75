import type { ReactNode } from 'react';
import { UnlessArchived } from '@/components/ui/archived';
import { ButtonLink, Link } from '@/components/ui/button';
import { projectHref } from '@/components/ui/links';
import { Card, EmptyState, Page } from '@/components/ui/page';
import { Badge, Notice } from '@/components/ui/status';
import { numeric, Table, Td } from '@/components/ui/table';
import type { OutputOf } from '@/lib/core/api/routes';
import { plural } from '@/lib/core/format';
import { DISPUTE_REASON_NAMES, type DisputeReason } from '@/lib/core/protocol/run-state';
import { ReasonBadges } from './reason-badges';
import { CancelReviewRequest } from './review-request';

type Queue = OutputOf<'GET /projects/{project}/disputes'>;

const STATUS_NAMES: Record<Queue['items'][number]['status'], string | null> = {
  ready: null,
  to_confirm: 'Proposal to confirm',
  leased: 'Someone is ruling',
  awaiting_review: 'Awaiting another review',
  awaiting_confirmation: 'Awaiting confirmation',
};

interface DisputeQueueProps {
  project: string;
  reason?: DisputeReason;
  queue: Queue;
}

export function DisputeQueue({ project, reason, queue }: DisputeQueueProps): ReactNode {
  const reasons = (Object.keys(DISPUTE_REASON_NAMES) as DisputeReason[]).filter(
    (each) => queue.byReason[each],
  );
  return (
    <Page
      title="Adjudicate"
      description="Runs whose reviews differ, or in which a reviewer marked several steps as a compound case. The widest disagreement comes first."
      actions={
        queue.items.length > 0 && (
          <UnlessArchived>
            <ButtonLink
              variant="primary"
              href={projectHref(project, 'adjudicate/rule', { reason })}
            >
              Start ruling
            </ButtonLink>
          </UnlessArchived>
        )
      }
    >
      {queue.total > 0 && (
        <nav aria-label="Reasons" className="flex flex-wrap gap-1.5">
          {[undefined, ...reasons].map((each) => (
            <ButtonLink
              key={each ?? 'all'}
              size="sm"
              href={projectHref(project, 'adjudicate', { reason: each })}
              aria-current={each === reason ? 'page' : undefined}
              className="aria-[current]:border-accent aria-[current]:bg-accent-soft aria-[current]:text-accent"
            >
              {each ? DISPUTE_REASON_NAMES[each] : 'All'}
              <span className="font-normal tabular-nums">
                {each ? queue.byReason[each] : queue.total}
              </span>
            </ButtonLink>
          ))}
        </nav>
      )}
      {queue.items.length === 0 ? (
        <EmptyState
          title="Nothing to rule on"
          description="A run comes here once all its reviews are in, if they differ in verdict, step or class, or if one is compound."
        />
      ) : (
        <Card flush>
          <Table
            label="Disputes"
            columns={['Run', 'Reason', numeric('Steps apart'), numeric('Length')]}
          >
            {queue.items.map((item) => (
              <tr key={item.run} className="hover:bg-sunken">
                <Td className="w-3/5 max-w-0">
                  <div className="flex items-center gap-2">
                    <Link
                      href={projectHref(project, 'adjudicate/rule', { run: item.run, reason })}
                      className="truncate hover:underline"
                    >
                      <span className="font-medium">{item.runName}</span>{' '}
                      <span className="text-muted">{item.task}</span>
                    </Link>
                    {STATUS_NAMES[item.status] && (
                      <Badge tone="accent">{STATUS_NAMES[item.status]}</Badge>
                    )}
                    {item.status === 'awaiting_review' && (
                      <UnlessArchived>
                        <CancelReviewRequest target={{ project, run: item.run }} />
                      </UnlessArchived>
                    )}
                  </div>
                </Td>
                <Td>
                  <ReasonBadges reasons={item.reasons} />
                </Td>
                <Td numeric>{item.distance}</Td>
                <Td numeric>{item.stepCount}</Td>
              </tr>
            ))}
          </Table>
        </Card>
      )}
      {queue.nextCursor && (
        <ButtonLink
          className="self-center"
          href={projectHref(project, 'adjudicate', { reason, cursor: queue.nextCursor })}
        >
          More disputes
        </ButtonLink>
      )}
      <Notice>
        {queue.ownRuns > 0 &&
          `Not listed: ${plural(queue.ownRuns, 'disputed run')} that you reviewed. Someone else must rule on those. If a lead allows consensus rulings in the policy, you can rule on them too, even with no other reviewer to confirm your ruling.`}
      </Notice>
    </Page>
  );
}
