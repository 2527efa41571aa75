// Two versions of an agent, counted by task in the database and compared in lib/core/insights.
import * as contracts from '@/lib/core/api/task-insights';
import { groupBy } from '@/lib/core/group-by';
import type { Versions } from '@/lib/core/insights/run-sets';
import { compareVersions, TASK_CHANGES, taskChange } from '@/lib/core/insights/versions';
import type { ModeCounts, TaskChange, VersionedTask } from '@/lib/core/insights/versions';
import { rateChange } from '@/lib/core/stats/paired-test';
import { modeRuns, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { keptOperation } from '../platform/kept/kept-operation';
import { operation } from '../platform/operation';
import { csvFile } from '../runs/csv-file';
import { valuesSql } from '../labels/field-values';
import { filteredVersion } from '../runs/filtered-version';
import { metadataKeys } from '../runs/group-runs';
import { chosenRuns } from '../runs/list-runs';
import { IS_COMPARED, versionRunsSql } from '../runs/task-sets';
import { modeNamer } from './mode-names';
import { countHiddenOutcomes, inNaturalOrder, pageOfTasks } from './tasks';

/** With no key named, the first of these that has two values is compared. */
const USUAL_KEYS = ['version', 'model', 'agent', 'trial'];
const MOST_VALUES = 200;
/** The commonest in both versions together, a choice that favours neither. */
const MOST_MODES = 30;

type Choice = Pick<contracts.VersionsReply, 'by' | 'values'> & { versions?: Versions };

async function chooseVersions(
  viewer: Viewer,
  source: Prisma.Sql,
  asked: Partial<Versions>,
): Promise<Choice> {
  for (const by of asked.by ? [asked.by] : USUAL_KEYS) {
    const values = await viewer.db.$queryRaw<Choice['values']>`
      SELECT coalesce(value, '') AS value, count(*)::int AS runs
      FROM (SELECT ${valuesSql(viewer, by)} AS own FROM ${source}) t
      LEFT JOIN LATERAL unnest(own) value ON TRUE GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${MOST_VALUES}`;
    values.sort((a, b) => inNaturalOrder(a.value, b.value));
    // The latest two versions are of most interest. Trials have no latest.
    const others = values
      .map(({ value }) => value)
      .filter((value) => value !== asked.before && value !== asked.after);
    if (by === 'trial')
      others.splice(Number(asked.before === undefined) + Number(asked.after === undefined));
    const after = asked.after ?? others.pop();
    const before = asked.before ?? others.pop();
    if (before !== undefined && after !== undefined && before !== after) {
      return { by, values, versions: { by, before, after } };
    }
    if (asked.by) return { by, values };
  }
  return { by: 'version', values: [] };
}

interface Cell {
  task: string;
  side: 'before' | 'after' | 'both';
  inModes: boolean;
  hits: number;
  runs: number;
  unknown: number;
}

function loadCells(viewer: Viewer, runs: Prisma.Sql): Promise<Cell[]> {
  return viewer.db.$queryRaw`
    SELECT task, side, "inModes", count(*) FILTER (WHERE outcome = 'succeeded')::int AS hits,
      count(*) FILTER (WHERE outcome <> 'unknown')::int AS runs,
      count(*) FILTER (WHERE outcome = 'unknown')::int AS unknown
    FROM ${runs} t GROUP BY 1, 2, 3 ORDER BY 1`;
}

const sum = (cells: Cell[], key: 'hits' | 'runs' | 'unknown'): number =>
  cells.reduce((total, cell) => total + cell[key], 0);

function byTask(cells: Cell[]): VersionedTask[] {
  const compared = cells.filter(({ side, runs }) => side !== 'both' && runs > 0);
  return [...groupBy(compared, ({ task }) => task)].map(([task, own]) => {
    const rate = (side: Cell['side']) => {
      const some = own.filter((cell) => cell.side === side);
      return { hits: sum(some, 'hits'), runs: sum(some, 'runs') };
    };
    return { task, before: rate('before'), after: rate('after') };
  });
}

async function loadModes(viewer: Viewer, runs: Prisma.Sql): Promise<ModeCounts[]> {
  const rows = await viewer.db.$queryRaw<Omit<ModeCounts, 'name'>[]>`
    WITH compared AS MATERIALIZED (
      SELECT id, task, side, outcome, min(side) OVER task <> max(side) OVER task AS paired
      FROM ${runs} t WHERE ${IS_COMPARED} AND "inModes" WINDOW task AS (PARTITION BY task))
    SELECT mode AS key, json_agg(json_build_object('task', task, 'before', before, 'after', after)) AS tasks
    FROM (SELECT mode, task, count(*) FILTER (WHERE side = 'before') AS before,
        count(*) FILTER (WHERE side = 'after') AS after
      FROM ${modeRuns(viewer)} m JOIN compared c ON c.id = m."runId"
      WHERE paired AND outcome = 'failed' GROUP BY 1, 2) counts
    GROUP BY mode ORDER BY sum(before + after) DESC, mode LIMIT ${MOST_MODES}`;
  const modeOf = await modeNamer(
    viewer,
    rows.map(({ key }) => key),
  );
  return rows.map((row) => ({ ...row, name: modeOf(row.key).name }));
}

/** Regressions first, and of each kind the largest change. */
function inOrder(tasks: VersionedTask[]): (VersionedTask & { change: TaskChange })[] {
  return tasks
    .map((task) => ({ ...task, change: taskChange(task), size: Math.abs(rateChange(task)) || 0 }))
    .sort(
      (a, b) =>
        TASK_CHANGES.indexOf(a.change) - TASK_CHANGES.indexOf(b.change) ||
        b.size - a.size ||
        inNaturalOrder(a.task, b.task),
    );
}

export const getVersions = keptOperation(
  contracts.getVersions,
  async (ctx, input) => {
    const { project: _project, cursor, limit, kind, by, before, after, ...filter } = input;
    const source = await chosenRuns(ctx, filter);
    const [{ versions, ...choice }, metadata] = await Promise.all([
      chooseVersions(ctx, source, { by, before, after }),
      metadataKeys(ctx),
    ]);
    const keys = [...new Set([...USUAL_KEYS, 'tag', 'batch', choice.by, ...metadata])];
    if (!versions) return { ...choice, keys, compared: null };

    const runs = versionRunsSql(ctx, source, versions);
    const [cells, modes, hidden] = await Promise.all([
      loadCells(ctx, runs),
      loadModes(ctx, runs),
      countHiddenOutcomes(ctx, source),
    ]);
    const tasks = byTask(cells);
    const rows = inOrder(tasks).filter(({ change }) => !kind || change === kind);
    const compared = {
      versions,
      comparison: compareVersions(tasks, modes, byTask(cells.filter(({ inModes }) => inModes))),
      leftOut: {
        hidden,
        unknown: sum(cells, 'unknown'),
        both: sum(
          cells.filter(({ side }) => side === 'both'),
          'runs',
        ),
        ofModes: sum(
          cells.filter(({ side, inModes }) => side !== 'both' && !inModes),
          'runs',
        ),
      },
      ...(await pageOfTasks(ctx, source, rows, { cursor, limit })),
    };
    return { ...choice, keys, compared };
  },
  { version: filteredVersion },
);

export const downloadVersions = operation(contracts.downloadVersions, async (ctx, input) => {
  const { project, by, before, after, ...filter } = input;
  const source = await chosenRuns(ctx, filter);
  const { versions } = await chooseVersions(ctx, source, { by, before, after });
  const cells = versions ? await loadCells(ctx, versionRunsSql(ctx, source, versions)) : [];
  return csvFile(`${project}-versions.csv`, [
    [
      'task',
      'change',
      'by',
      'before',
      'succeededBefore',
      'runsBefore',
      'after',
      'succeededAfter',
      'runsAfter',
    ],
    ...inOrder(byTask(cells)).map((row) => [
      ...[row.task, row.change, versions?.by],
      ...[versions?.before, row.before.hits, row.before.runs],
      ...[versions?.after, row.after.hits, row.after.runs],
    ]),
  ]);
});
