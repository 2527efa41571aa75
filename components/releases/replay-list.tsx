import type { ReactNode } from 'react';
import { apiUrl } from '@/components/api/client';
import { UnlessArchived } from '@/components/ui/archived';
import { buttonClass, ButtonLink } from '@/components/ui/button';
import { LinkTabs, projectHref } from '@/components/ui/links';
import { Card, EmptyState } from '@/components/ui/page';
import { Badge, type Tone } from '@/components/ui/status';
import { numeric, Table, Td } from '@/components/ui/table';
import type { ReplayStatus } from '@/lib/core/api/replays';
import type { OutputOf } from '@/lib/core/api/routes';
import { formatCount, plural } from '@/lib/core/format';
import { ImportOutcomes } from './import-outcomes';
import { RunLink } from './run-link';

const STATUSES: Record<ReplayStatus, { name: string; tone: Tone }> = {
  confirmed: { name: 'Confirmed', tone: 'ok' },
  unconfirmed: { name: 'Not confirmed', tone: 'warn' },
  untried: { name: 'Not rerun', tone: 'neutral' },
};

export function ReplayList({
  project,
  replays: { items, totals, nextCursor },
  status,
}: {
  project: string;
  replays: OutputOf<'GET /projects/{project}/replays'>;
  status?: ReplayStatus;
}): ReactNode {
  const tried = totals.confirmed + totals.unconfirmed;
  const all = tried + totals.untried;
  if (all === 0) {
    return (
      <EmptyState
        title="Nothing to replay yet"
        description="A run can be replayed once its final label holds a correction of the decisive step. The policy decides whether reviewers are asked for one."
        actions={
          <ButtonLink href={projectHref(project, 'manage/policy')}>Open the policy</ButtonLink>
        }
      />
    );
  }
  const tabs = [undefined, ...(Object.keys(STATUSES) as ReplayStatus[])].map((each) => ({
    name: each
      ? `${STATUSES[each].name} · ${formatCount(totals[each])}`
      : `All · ${formatCount(all)}`,
    href: projectHref(project, 'releases/replays', { status: each }),
    current: each === status,
  }));
  return (
    <>
      <div className="grid gap-4 md:grid-cols-2">
        <Card
          title="1. Export and rerun"
          description="Each line is a run up to its decisive step, with the correction and the project’s masks applied. Let your agent carry on from there."
        >
          <a
            className={buttonClass()}
            href={apiUrl('GET /projects/{project}/replays/export', { project })}
          >
            Export {plural(all, 'run')}
          </a>
        </Card>
        <Card
          title="2. Import the outcomes"
          description="JSON Lines or CSV, one row a rerun: the line’s “replay” id, and an “outcome” of succeeded or failed."
        >
          <UnlessArchived>
            <ImportOutcomes project={project} />
          </UnlessArchived>
        </Card>
      </div>
      <Card
        flush
        title={
          tried
            ? `${formatCount(totals.confirmed)} of ${plural(tried, 'tried counterfactual')} confirmed`
            : 'No reruns yet'
        }
        description="A counterfactual is confirmed when more than half of its reruns succeeded."
        actions={<LinkTabs label="Which replays" look="pills" tabs={tabs} />}
      >
        <Table
          label="Replays"
          columns={[
            'Run',
            { children: 'Task', className: 'w-1/2' },
            numeric('Step'),
            numeric('Reruns that succeeded'),
            'Counterfactual',
          ]}
        >
          {items.map((replay) => (
            <tr key={replay.run}>
              <Td>
                <RunLink project={project} run={replay.run} step={replay.step}>
                  {replay.runName}
                </RunLink>
              </Td>
              <Td className="max-w-0 truncate text-muted">{replay.task}</Td>
              <Td numeric>{replay.step}</Td>
              <Td numeric>{replay.reruns > 0 && `${replay.succeeded} of ${replay.reruns}`}</Td>
              <Td>
                <Badge tone={STATUSES[replay.status].tone}>{STATUSES[replay.status].name}</Badge>
              </Td>
            </tr>
          ))}
        </Table>
        {nextCursor && (
          <div className="border-t p-3">
            <ButtonLink
              href={projectHref(project, 'releases/replays', { status, cursor: nextCursor })}
            >
              Next page
            </ButtonLink>
          </div>
        )}
      </Card>
    </>
  );
}
