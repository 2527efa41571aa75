import type { ReactNode } from 'react';
import { apiUrl } from '@/components/api/client';
import { TableCard } from '@/components/charts/data-table';
import { QuietLink, Tile, Tiles } from '@/components/charts/figure';
import type { TableData } from '@/lib/core/table-data';
import { LinkTabs, PageLinks, projectHref } from '@/components/ui/links';
import { Card, EmptyState } from '@/components/ui/page';
import { Badge, type Tone } from '@/components/ui/status';
import { numeric, Table, Td } from '@/components/ui/table';
import type { Compared, VersionsReply } from '@/lib/core/api/task-insights';
import { formatCount, plural } from '@/lib/core/format';
import { TASK_SET_NAMES, versionName } from '@/lib/core/insights/run-sets';
import { describeComparison, TASK_CHANGES, type TaskChange } from '@/lib/core/insights/versions';
import { formatInterval, formatValue } from '@/lib/core/stats/statistic';
import { Answer, Coverage, CsvLink, TaskName, taskSetHref, type Scope } from './task-parts';
import { VersionPicker } from './version-picker';

interface Props extends Scope {
  kind?: TaskChange;
  cursor?: string;
}
type Shown = Props & { compared: Compared };

const SIDES = ['before', 'after'] as const;
const CHANGE_TONES: Partial<Record<TaskChange, Tone>> = { regressed: 'danger', fixed: 'ok' };
const MODE_WORDS = { rose: 'Grew', fell: 'Shrank', none: 'No change shows' };

const formatP = (p: number): string => (p < 0.001 ? '< 0.001' : p.toFixed(3));
const points = (change: number): string => `${change > 0 ? '+' : ''}${(change * 100).toFixed(1)}`;

function Figures(props: Shown): ReactNode {
  const { versions, comparison } = props.compared;
  const { success, tasks } = comparison;
  const interval = formatInterval(success.difference, points);
  const count = (kind: TaskChange) => (
    <QuietLink href={tasks[kind] ? taskSetHref(props, { ...versions, kind }) : undefined}>
      {formatCount(tasks[kind])}
    </QuietLink>
  );
  return (
    <Tiles>
      {SIDES.map((side) => (
        <Tile
          key={side}
          name={`Success ${side}`}
          value={
            <QuietLink href={taskSetHref(props, { ...versions, kind: 'paired', side })}>
              {formatValue(success[side].rate, 'percent')}
            </QuietLink>
          }
          detail={`${versionName(versions.by, versions[side])}: ${formatCount(success[side].hits)} of ${plural(success[side].runs, 'run')}`}
        />
      ))}
      <Tile
        name="Difference"
        value={
          <QuietLink href={taskSetHref(props, { ...versions, kind: 'paired' })}>
            {formatValue(success.difference.value, points)} points
          </QuietLink>
        }
        detail={interval ? `95% interval: ${interval}` : 'No interval, as all tasks differ alike'}
      />
      <Tile
        name="Tasks fixed and regressed"
        value={
          <>
            {count('fixed')} <span className="text-base font-normal text-muted">and</span>{' '}
            {count('regressed')}
          </>
        }
        detail="More, or fewer, of their trials succeed"
      />
    </Tiles>
  );
}

function modesTable(props: Shown): TableData {
  const { versions, comparison } = props.compared;
  return {
    columns: ['Failure mode', 'Failed runs before', 'Failed runs after', 'Verdict', 'Corrected p'],
    rows: comparison.modes.map((mode) => {
      const href = (side?: 'before' | 'after') =>
        taskSetHref(
          props,
          { ...versions, kind: 'paired', side, inModes: true },
          { mode: mode.key, outcome: 'failed' },
        );
      return [
        { text: mode.name, href: href() },
        ...SIDES.map((side) => ({ count: mode[side].hits, href: href(side) })),
        { text: mode.isTested ? MODE_WORDS[mode.change] : 'Too rare to test' },
        { text: mode.isTested ? formatP(mode.p) : '' },
      ];
    }),
  };
}

function Modes(props: Shown): ReactNode {
  const { modes } = props.compared.comparison;
  const [first] = modes;
  if (!first) return null;
  const moved = modes.filter(({ change }) => change !== 'none').length;
  const tested = modes.filter(({ isTested }) => isTested).length;
  const card = (
    <TableCard
      title="Failure modes"
      description={`Out of ${plural(first.before.runs, 'run')} before and ${formatCount(first.after.runs)} after. Modes on six tasks or more are tested, and each p allows for their number (${tested}).`}
      table={modesTable(props)}
    />
  );
  if (moved > 0) return card;
  return (
    <details>
      <summary className="cursor-pointer font-medium">
        {tested
          ? 'No failure mode grew or shrank by more than chance explains'
          : 'No failure mode shows on enough tasks to test'}
      </summary>
      <div className="mt-3">{card}</div>
    </details>
  );
}

function TaskChanges(props: Shown): ReactNode {
  const { project, filter, kind, cursor } = props;
  const { versions, comparison, items, nextCursor } = props.compared;
  const here = (query: object) =>
    projectHref(project, 'insights/versions', { ...filter, ...versions, ...query });
  const tabs = [undefined, ...TASK_CHANGES.filter((each) => comparison.tasks[each])].map(
    (each) => ({
      name: each
        ? `${TASK_SET_NAMES[each]} · ${formatCount(comparison.tasks[each])}`
        : TASK_SET_NAMES.any,
      href: here({ kind: each }),
      current: each === kind,
    }),
  );
  const file = apiUrl('GET /projects/{project}/insights/versions-file', {
    project,
    ...filter,
    ...versions,
  });
  return (
    <>
      <Card
        flush
        title="Task by task"
        description="A single task can change by luck, so run it again before you act on it."
        actions={<CsvLink title="Task by task" href={file} />}
      >
        <div className="px-4 pb-3">
          <LinkTabs label="Which tasks" look="pills" tabs={tabs} />
        </div>
        <Table
          label="Task by task"
          columns={['Task', 'Change', numeric('Succeeded before'), numeric('Succeeded after')]}
        >
          {items.map((row) => {
            const href = (side?: 'before' | 'after') =>
              taskSetHref(props, { ...versions, kind: row.change, side }, { taskKey: row.task });
            return (
              <tr key={row.task}>
                <Td className="w-3/5">
                  <TaskName task={row} href={href()} />
                </Td>
                <Td>
                  <Badge tone={CHANGE_TONES[row.change]}>{TASK_SET_NAMES[row.change]}</Badge>
                </Td>
                {SIDES.map((side) => (
                  <Td key={side} numeric>
                    {row[side].runs > 0 ? (
                      <QuietLink href={href(side)}>
                        {formatCount(row[side].hits)} of {formatCount(row[side].runs)}
                      </QuietLink>
                    ) : (
                      <span className="text-muted">No run</span>
                    )}
                  </Td>
                ))}
              </tr>
            );
          })}
        </Table>
      </Card>
      <PageLinks
        cursor={cursor}
        nextCursor={nextCursor}
        hrefOf={(from) => here({ kind, cursor: from })}
      />
    </>
  );
}

/** `children` stand above the failure modes. */
export function VersionsView({
  reply,
  children,
  ...props
}: Props & { reply: VersionsReply; children: ReactNode }): ReactNode {
  const { compared, ...choice } = reply;
  const picker = (
    <VersionPicker
      project={props.project}
      filter={props.filter}
      {...choice}
      versions={compared?.versions}
    />
  );
  if (!compared) {
    return (
      <>
        <EmptyState
          title="There are not two versions to compare"
          description="Tag the runs of one version in the table of runs, or choose another field below."
        />
        {picker}
      </>
    );
  }
  const { versions, comparison, leftOut } = compared;
  const [before, after] = [
    versionName(versions.by, versions.before),
    versionName(versions.by, versions.after),
  ];
  const { answer, detail } = describeComparison(comparison, { before, after });
  const unpaired = comparison.tasks.onlyBefore + comparison.tasks.onlyAfter;
  return (
    <>
      <Answer title={answer}>{detail}</Answer>
      {picker}
      {comparison.paired > 0 && <Figures {...props} compared={compared} />}
      <Coverage
        notes={[
          comparison.paired && 'Each task counts once, however many trials it has.',
          unpaired && `Left out: ${plural(unpaired, 'task')} that only one version has.`,
          leftOut.unknown && `Left out: ${plural(leftOut.unknown, 'run')} with an unknown outcome.`,
          leftOut.both && `Left out: ${plural(leftOut.both, 'run')} marked as both versions.`,
          leftOut.hidden &&
            `Left out: ${plural(leftOut.hidden, 'run')} whose outcome the project hides from reviewers.`,
          leftOut.ofModes &&
            `Failure modes leave out ${plural(leftOut.ofModes, 'run')}, hidden to keep reviews blind or still being read.`,
        ]}
      />
      {children}
      <Modes {...props} compared={compared} />
      {comparison.paired + unpaired > 0 && <TaskChanges {...props} compared={compared} />}
    </>
  );
}
