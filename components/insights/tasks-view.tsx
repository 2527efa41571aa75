import clsx from 'clsx';
import { Check, CircleHelp, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { apiUrl } from '@/components/api/client';
import { TableCard } from '@/components/charts/data-table';
import { QuietLink } from '@/components/charts/figure';
import type { TableData } from '@/lib/core/table-data';
import { Link } from '@/components/ui/button';
import { LinkTabs, projectHref, runsHref } from '@/components/ui/links';
import { ListPages } from '@/components/ui/list-pages';
import { Card, EmptyState } from '@/components/ui/page';
import { TONES } from '@/components/ui/status';
import { hiddenHeading, numeric, Table, Td } from '@/components/ui/table';
import type { TaskRow, Tasks, Trial } from '@/lib/core/api/task-insights';
import { formatCount, formatPercent, plural } from '@/lib/core/format';
import { TASK_SET_NAMES } from '@/lib/core/insights/run-sets';
import { TASK_KINDS, type TaskKind } from '@/lib/core/insights/tasks';
import { withValue } from '@/lib/core/run-table/keys';
import { undefinedStatistic } from '@/lib/core/stats/statistic';
import { PartingButton } from './parting-button';
import { Answer, Coverage, CsvLink, TaskName, taskSetHref, type Scope } from './task-parts';

interface Props extends Scope {
  tasks: Tasks;
  kind?: TaskKind;
}

const LOOKS = {
  failed: { Icon: X, tone: TONES.danger, word: 'Failed' },
  succeeded: { Icon: Check, tone: TONES.ok, word: 'Succeeded' },
  unknown: { Icon: CircleHelp, tone: TONES.neutral, word: 'Outcome unknown' },
};

function TrialCell({ project, trial }: { project: string; trial: Trial }): ReactNode {
  const { Icon, tone, word } = LOOKS[trial.outcome];
  const name = [
    word,
    trial.trial && `trial ${trial.trial}`,
    trial.agent,
    trial.model,
    trial.version && `version ${trial.version}`,
  ]
    .filter(Boolean)
    .join(', ');
  return (
    <Link
      href={projectHref(project, `runs/${trial.run}`)}
      aria-label={name}
      title={name}
      className={clsx(
        'grid size-7 place-items-center rounded border border-current/20 hover:border-current',
        tone,
      )}
    >
      <Icon aria-hidden className="size-4" />
    </Link>
  );
}

function Row({ project, filter, row }: Scope & { row: TaskRow }): ReactNode {
  const own = { ...filter, taskKey: row.task };
  const more = row.failed + row.succeeded + row.unknown - row.trials.length;
  return (
    <tr>
      <Td className="w-1/2">
        <TaskName task={row} href={runsHref(project, own)} />
      </Td>
      <Td>
        <div className="flex min-w-32 flex-wrap items-center gap-1">
          {row.trials.map((trial) => (
            <TrialCell key={trial.run} project={project} trial={trial} />
          ))}
          {more > 0 && (
            <QuietLink href={runsHref(project, own)}>{formatCount(more)} more</QuietLink>
          )}
        </div>
      </Td>
      <Td numeric className="whitespace-nowrap">
        {row.kind === 'unknown' ? (
          <span className="text-muted">Not known</span>
        ) : (
          <QuietLink
            href={row.failed ? runsHref(project, { ...own, outcome: 'failed' }) : undefined}
          >
            {formatCount(row.failed)} of {formatCount(row.failed + row.succeeded)}
          </QuietLink>
        )}
      </Td>
      <Td className="text-right">
        {row.kind === 'mixed' && row.failure && (
          <PartingButton {...{ project, filter }} run={row.failure} name={row.taskId ?? row.text} />
        )}
      </Td>
    </tr>
  );
}

function Lead(props: Props): ReactNode {
  const { summary } = props.tasks;
  const linked = (kind: TaskKind | 'any', text: string) => (
    <QuietLink href={kind === 'any' || summary[kind] ? taskSetHref(props, { kind }) : undefined}>
      {text}
    </QuietLink>
  );
  const count = (kind: TaskKind) => linked(kind, formatCount(summary[kind]));
  const all = linked('any', plural(summary.count, 'task'));
  if (summary.unknown === summary.count) {
    return (
      <Answer title={<>No run of these {all} has a known outcome.</>}>
        Import their results to see which tasks fail.
      </Answer>
    );
  }
  const fail = summary.alwaysFail === 1 ? 'fails' : 'fail';
  if (summary.trials.most === 1 && summary.agents.length === 1) {
    return (
      <Answer
        title={
          <>
            {count('alwaysFail')} of {all} failed.
          </>
        }
      >
        Each was tried once. Run them again to tell the tasks that always fail from bad luck.
      </Answer>
    );
  }
  const together = summary.agents.length > 1;
  const [first = 0, ...rest] = summary.passK;
  return (
    <Answer
      title={
        <>
          {count('alwaysFail')} of {all} {fail} every time, {count('mixed')} sometimes and{' '}
          {count('alwaysSucceed')} never.
        </>
      }
    >
      {together ? `Averaged over the ${summary.agents.length} rows below, one` : 'One'} trial
      succeeds {formatPercent(first)} of the time
      {rest.length > 0 &&
        `, and ${summary.passK.length} in a row ${formatPercent(rest.at(-1) ?? 0)} of the time`}
      .
    </Answer>
  );
}

/** Beyond the first four, every fourth k and the last, so that the table fits the page. */
const isShown = (k: number, most: number): boolean => k <= 4 || k % 4 === 0 || k === most;

function passTable({ project, filter, tasks: { summary } }: Props): TableData {
  const most = Math.max(...summary.agents.map(({ passK }) => passK.length));
  const ks = Array.from({ length: most }, (_, at) => at + 1).filter((k) => isShown(k, most));
  const hasVersions = summary.agents.some(({ version }) => version !== null);
  return {
    columns: [
      hasVersions ? 'Agent, model and version' : 'Agent and model',
      'Runs',
      ...ks.map((k) => `pass^${k}`),
    ],
    rows: summary.agents.map(({ agent, model, version, runs, passK }) => {
      const own = withValue(withValue(filter, 'agent', agent), 'model', model);
      const href = runsHref(project, hasVersions ? withValue(own, 'version', version) : own);
      const versionText = hasVersions && (version === null ? 'no version' : `version ${version}`);
      return [
        {
          text:
            [agent, model, versionText].filter(Boolean).join(' · ') ||
            (summary.agents.length > 1 ? 'Not stated' : 'All runs'),
        },
        { count: runs, href },
        ...ks.map((k) => ({
          statistic: passK[k - 1] ?? undefinedStatistic('too few trials'),
          style: 'percent' as const,
          href,
        })),
      ];
    }),
  };
}

export function TasksView(props: Props): ReactNode {
  const { project, filter, tasks, kind } = props;
  const { summary, hidden } = tasks;
  const hiddenNote =
    hidden && `Left out: ${plural(hidden, 'run')} whose outcome the project hides from reviewers.`;
  if (summary.count === 0) {
    return (
      <EmptyState
        title="No tasks to show"
        description={hiddenNote || 'Import runs, or widen the filter.'}
      />
    );
  }
  const tabs = [undefined, ...TASK_KINDS.filter((each) => summary[each])].map((each) => ({
    name: `${TASK_SET_NAMES[each ?? 'any']} · ${formatCount(summary[each ?? 'count'])}`,
    href: projectHref(project, 'insights/tasks', { ...filter, kind: each }),
    current: each === kind,
  }));
  const { fewest, most } = summary.trials;
  return (
    <>
      <Lead {...props} />
      {most > 0 && (
        <TableCard
          title="Reliability"
          description="pass^k is the chance that k trials of a task all succeed, averaged over tasks."
          table={passTable(props)}
        />
      )}
      <Coverage
        notes={[
          fewest < most &&
            `Tasks have from ${fewest} to ${most} trials. Each pass^k covers the n tasks that have k trials, and is given while those are at least half.`,
          summary.agents.length > 1 &&
            `Only runs of one agent, model and version are trials of each other. The grid and the counts of tasks take all ${summary.agents.length} together.`,
          summary.unknownRuns &&
            `Not counted as trials: ${plural(summary.unknownRuns, 'run')} with an unknown outcome.`,
          hiddenNote,
        ]}
      />
      <Card
        flush
        title="Tasks by trials"
        description="Each square opens its run."
        actions={
          <CsvLink
            title="Tasks by trials"
            href={apiUrl('GET /projects/{project}/insights/tasks-file', { project, ...filter })}
          />
        }
      >
        <div className="px-4 pb-3">
          <LinkTabs label="Which tasks" look="pills" tabs={tabs} />
        </div>
        <Table
          label="Tasks by trials"
          columns={['Task', 'Trials', numeric('Failed'), hiddenHeading('Compare')]}
        >
          {tasks.items.map((row) => (
            <Row key={row.task} {...{ project, filter, row }} />
          ))}
        </Table>
      </Card>
      <ListPages nextCursor={tasks.nextCursor} />
    </>
  );
}
