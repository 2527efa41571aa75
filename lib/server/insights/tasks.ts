// Tasks by their trials, and where a failed trial parts from a successful one.
import * as contracts from '@/lib/core/api/task-insights';
import { groupBy } from '@/lib/core/group-by';
import { partingOf, sketchAction } from '@/lib/core/insights/parting';
import { addOutcomes, summariseTrials, TASK_KINDS, taskKind } from '@/lib/core/insights/tasks';
import type { Outcomes, Trials } from '@/lib/core/insights/tasks';
import { changesState } from '@/lib/formats/grading/calls';
import { findRun } from '../labels/find-run';
import { countRows, outcomeShownSql, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { keptOperation } from '../platform/kept/kept-operation';
import { operation } from '../platform/operation';
import { cursorId } from '../platform/paging';
import { csvFile } from '../runs/csv-file';
import { filteredVersion } from '../runs/filtered-version';
import { chosenRuns } from '../runs/list-runs';
import { TASK_KEY, trialsSql } from '../runs/task-sets';
import { mapSteps } from '../steps/read-steps';

const MOST_TRIALS = 24;

/** Puts task 2 before task 10. */
export const inNaturalOrder = new Intl.Collator('en', { numeric: true }).compare;

export function countHiddenOutcomes({ db, project }: Viewer, source: Prisma.Sql): Promise<number> {
  return countRows(db, Prisma.sql`(SELECT 1 FROM ${source} AND NOT ${outcomeShownSql(project)})`);
}

/** One page of tasks, each with its id and the start of its text. A cursor is a place in the list. */
export async function pageOfTasks<Row extends { task: string }>(
  viewer: Viewer,
  source: Prisma.Sql,
  rows: Row[],
  { cursor, limit }: { cursor?: string; limit: number },
): Promise<{ items: (Row & contracts.NamedTask)[]; nextCursor: string | null }> {
  const start = cursorId(cursor) ?? 0;
  const end = start + limit;
  const page = rows.slice(start, end);
  const named = await viewer.db.$queryRaw<contracts.NamedTask[]>`
    SELECT ${TASK_KEY} AS task, min(r."taskId") AS "taskId", min(left(r.task, 300)) AS text
    FROM ${source} AND ${TASK_KEY} = ANY(${page.map(({ task }) => task)}::text[]) GROUP BY 1`;
  const names = new Map(named.map((each) => [each.task, each]));
  return {
    items: page.map((row) => ({ taskId: null, text: '', ...row, ...names.get(row.task) })),
    nextCursor: end < rows.length ? String(end) : null,
  };
}

function loadTrials(viewer: Viewer, source: Prisma.Sql): Promise<Trials[]> {
  return viewer.db.$queryRaw`
    SELECT task, agent, model, version,
      count(*) FILTER (WHERE outcome = 'succeeded')::int AS succeeded,
      count(*) FILTER (WHERE outcome = 'failed')::int AS failed,
      count(*) FILTER (WHERE outcome = 'unknown')::int AS unknown
    FROM ${trialsSql(viewer, source)} t GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4`;
}

const failureRate = ({ failed, succeeded }: Outcomes): number => failed / (failed + succeeded || 1);

export const listTasks = keptOperation(
  contracts.listTasks,
  async (ctx, input) => {
    const { project: _project, cursor, limit, kind, ...filter } = input;
    const source = await chosenRuns(ctx, filter);
    const [trials, hidden] = await Promise.all([
      loadTrials(ctx, source),
      countHiddenOutcomes(ctx, source),
    ]);
    const rows = [...groupBy(trials, ({ task }) => task)]
      .map(([task, own]) => ({ task, ...addOutcomes(own) }))
      .map((row) => ({ ...row, kind: taskKind(row) }))
      .filter((row) => !kind || row.kind === kind)
      .sort(
        (a, b) =>
          TASK_KINDS.indexOf(a.kind) - TASK_KINDS.indexOf(b.kind) ||
          failureRate(b) - failureRate(a) ||
          b.failed - a.failed ||
          inNaturalOrder(a.task, b.task),
      );
    const { items, nextCursor } = await pageOfTasks(ctx, source, rows, { cursor, limit });
    const order = Prisma.sql`ORDER BY agent, model, version NULLS FIRST, length(trial), trial, run`;
    const cells = await ctx.db.$queryRaw<Pick<contracts.TaskRow, 'task' | 'trials' | 'failure'>[]>`
    SELECT task, to_json((array_agg(t ${order}))[1:${MOST_TRIALS}::int]) AS trials,
      (array_agg(run ${order}) FILTER (WHERE outcome = 'failed'))[1] AS failure
    FROM ${trialsSql(ctx, source)} t WHERE task = ANY(${items.map(({ task }) => task)}::text[])
    GROUP BY task`;
    const cellsOf = new Map(cells.map((row) => [row.task, row]));
    const { succeeded, failed, unknown } = addOutcomes(trials);
    return {
      summary: summariseTrials(trials),
      runs: succeeded + failed + unknown,
      hidden,
      items: items.map((row) => ({ trials: [], failure: null, ...row, ...cellsOf.get(row.task) })),
      nextCursor,
    };
  },
  { version: filteredVersion },
);

export const downloadTasks = operation(contracts.downloadTasks, async (ctx, input) => {
  const { project, ...filter } = input;
  const trials = await loadTrials(ctx, await chosenRuns(ctx, filter));
  const columns = ['task', 'agent', 'model', 'succeeded', 'failed', 'unknown', 'version'] as const;
  const rows = trials.sort((a, b) => inNaturalOrder(a.task, b.task));
  return csvFile(`${project}-tasks.csv`, [
    [...columns],
    ...rows.map((row) => columns.map((column) => row[column])),
  ]);
});

type StoredTrial = contracts.Trial & { id: number; task: string };

export const getParting = operation(contracts.getParting, async (ctx, input) => {
  const { project: _project, run, ...filter } = input;
  const { id } = await findRun(ctx, run);
  const trials = trialsSql(ctx, await chosenRuns(ctx, filter));
  const [failed] = await ctx.db.$queryRaw<StoredTrial[]>`
    SELECT * FROM ${trials} t WHERE id = ${id} AND outcome = 'failed'`;
  if (!failed) return { parting: null };
  // The same agent, model and version differ in the fewest other ways.
  const [succeeded] = await ctx.db.$queryRaw<StoredTrial[]>`
    SELECT * FROM ${trials} t WHERE task = ${failed.task} AND outcome = 'succeeded'
    ORDER BY agent IS DISTINCT FROM ${failed.agent}::text, model IS DISTINCT FROM ${failed.model}::text,
      version IS DISTINCT FROM ${failed.version}::text, id
    LIMIT 1`;
  if (!succeeded) return { parting: null };
  const sketch = (runId: number) =>
    mapSteps(ctx.db, runId, (step) => sketchAction(step, changesState));
  const parting = partingOf(await sketch(id), await sketch(succeeded.id));
  return { parting: { ...parting, failed, succeeded } };
});
