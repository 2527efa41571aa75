import type { ReactNode } from 'react';
import { apiUrl } from '@/components/api/client';
import { DownloadLink } from '@/components/api/download-link';
import { UnlessArchived } from '@/components/ui/archived';
import { buttonClass, ButtonLink } from '@/components/ui/button';
import { CopyField } from '@/components/ui/copy-field';
import { LinkTabs, PageLinks, projectHref } from '@/components/ui/links';
import { Card, EmptyState } from '@/components/ui/page';
import { numeric, Table, Td } from '@/components/ui/table';
import type { Replay } from '@/lib/core/api/replays';
import type { OutputOf } from '@/lib/core/api/routes';
import { formatCount, plural } from '@/lib/core/format';
import {
  labelVerdictSchema,
  tooFewToConfirm,
  VERDICT_NAMES,
  type LabelVerdict,
} from '@/lib/core/replay/tried-steps';
import { formatInterval, formatValue } from '@/lib/core/stats/statistic';
import { ImportOutcomes } from './import-outcomes';
import { tallyText, VerdictBadge } from './replay-verdict';
import { RunLink } from './run-link';

const points = (value: number): string => `${value > 0 ? '+' : ''}${(value * 100).toFixed(1)}`;

function HowToReplay({ project, labels }: { project: string; labels: number }): ReactNode {
  return (
    <div className="grid gap-4 md:grid-cols-2">
      <Card
        stack
        title="Replay a release"
        description="Download a release, then run this where the project’s data is. COMMAND is your harness: it reads a run’s steps as JSON, lets your agent carry on, and prints the outcome."
      >
        <CopyField
          label="Command to run"
          value={`faultline replay RELEASE --command COMMAND --project ${project}`}
        />
      </Card>
      <Card
        stack
        title="Or import outcomes"
        description="Choose the file that the command wrote, or your own JSON Lines or CSV. A row gives the “replay” and “arm” of an exported line, and an “outcome” of succeeded or failed."
      >
        <div className="flex flex-wrap items-start justify-between gap-3">
          <UnlessArchived>
            <ImportOutcomes project={project} />
          </UnlessArchived>
          {labels > 0 && (
            <DownloadLink
              className={buttonClass()}
              href={apiUrl('GET /projects/{project}/replays/export', { project, control: true })}
            >
              Export {plural(labels, 'run')}
            </DownloadLink>
          )}
        </div>
      </Card>
    </div>
  );
}

function ReplayRow({ project, replay }: { project: string; replay: Replay }): ReactNode {
  const { control, difference } = replay;
  return (
    <tr>
      <Td className="min-w-40">
        <RunLink project={project} run={replay.run} step={replay.step}>
          {replay.runName}
        </RunLink>
      </Td>
      <Td className="max-w-0 truncate text-muted">{replay.task}</Td>
      <Td numeric>{replay.step}</Td>
      <Td numeric>{tallyText(replay)}</Td>
      <Td numeric>{tallyText(control)}</Td>
      <Td numeric className="whitespace-nowrap">
        {difference.value !== null && (
          <>
            {formatValue(difference.value, points)}{' '}
            <span className="text-muted">({formatInterval(difference, points)})</span>
          </>
        )}
      </Td>
      <Td className="whitespace-nowrap">
        <VerdictBadge verdict={replay.verdict} />
        {tooFewToConfirm(replay, control) && (
          <span className="ml-2 text-xs text-muted">Too few reruns</span>
        )}
      </Td>
    </tr>
  );
}

interface ReplayListProps {
  project: string;
  replays: OutputOf<'GET /projects/{project}/replays'>;
  verdict?: LabelVerdict;
  cursor?: string;
}

export function ReplayList({ project, replays, verdict, cursor }: ReplayListProps): ReactNode {
  const { items, verdicts, nextCursor } = replays;
  const tested = verdicts.confirmed + verdicts.not_confirmed;
  const all = tested + verdicts.no_control + verdicts.not_tried;
  const tabs = [undefined, ...labelVerdictSchema.options].map((each) => ({
    name: `${each ? VERDICT_NAMES[each] : 'All'} · ${formatCount(each ? verdicts[each] : all)}`,
    href: projectHref(project, 'releases/replays', { verdict: each }),
    current: each === verdict,
  }));
  return (
    <>
      <HowToReplay project={project} labels={all} />
      {all === 0 ? (
        <EmptyState
          title="No label to test yet"
          description="A label can be tested once it is final and holds a correction of the decisive step. The policy decides whether reviewers are asked for one."
          actions={
            <ButtonLink href={projectHref(project, 'manage/policy')}>Open the policy</ButtonLink>
          }
        />
      ) : (
        <Card
          flush
          title={
            tested
              ? `${formatCount(verdicts.confirmed)} of ${plural(tested, 'tested label')} confirmed`
              : 'No label has been tested against a control yet'
          }
          description="Agents also succeed by luck, so each run is rerun from the corrected step and, as a control, from the unchanged one. A label is confirmed when the 95% interval of the difference lies above 0."
          actions={
            <DownloadLink
              className={buttonClass()}
              href={apiUrl('GET /projects/{project}/replays/download', { project, verdict })}
            >
              Download CSV
            </DownloadLink>
          }
        >
          <div className="px-4 pb-2">
            <LinkTabs label="Which replays" look="pills" tabs={tabs} />
          </div>
          <Table
            label="Replays"
            columns={[
              'Run',
              { children: 'Task', className: 'w-1/4' },
              numeric('Step'),
              numeric('Corrected: succeeded'),
              numeric('Control: succeeded'),
              numeric('Difference in points (95%)'),
              'Verdict',
            ]}
          >
            {items.map((replay) => (
              <ReplayRow key={replay.run} project={project} replay={replay} />
            ))}
          </Table>
          {items.length === 0 && (
            <p className="border-t p-4 text-muted">No label has this verdict.</p>
          )}
        </Card>
      )}
      <PageLinks
        cursor={cursor}
        nextCursor={nextCursor}
        hrefOf={(cursor) => projectHref(project, 'releases/replays', { verdict, cursor })}
      />
    </>
  );
}
