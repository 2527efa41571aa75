import * as contracts from '@/lib/core/api/steps';
import { Refusal } from '@/lib/core/errors';
import { alignRuns, sketchStep } from '@/lib/core/reading/align-runs';
import { findInStep, requiredText, searchPattern } from '@/lib/core/reading/find';
import { traceOrigin } from '@/lib/core/reading/origin';
import { PatternFinder } from '@/lib/core/reading/patterns';
import type { FindResult } from '@/lib/core/reading/schemas';
import { findRun } from '../labels/find-run';
import { withRunNames } from '../labels/run-names';
import type { RunRow, Viewer } from '../labels/visibility';
import type { Prisma } from '../platform/db';
import { keptOperation } from '../platform/kept/kept-operation';
import { operation } from '../platform/operation';
import { eachStep, mapSteps } from '../steps/read-steps';
import { runVersion } from '../steps/run-version';
import { showsOutcome } from './shown-outcome';

export const findInRun = operation(contracts.findInRun, async (ctx, { run, query, mode }) => {
  const { id, task, tools } = await findRun(ctx, run);
  const pattern = searchPattern(query, mode);
  const found: FindResult = { hits: [], total: 0, steps: [] };
  for await (const step of eachStep(ctx.db, id, requiredText(query, mode))) {
    findInStep(found, step, pattern, mode);
  }
  const [first] = found.hits;
  if (mode !== 'value' || !first) return found;
  const origin = await traceOrigin(first, eachStep(ctx.db, id), {
    inTask: task.search(pattern) >= 0,
    inTools: tools !== null && JSON.stringify(tools).search(pattern) >= 0,
  });
  return { ...found, origin };
});

export const getPatterns = keptOperation(
  contracts.getPatterns,
  async (ctx, input) => {
    const run = await findRun(ctx, input.run);
    const finder = new PatternFinder();
    for await (const step of eachStep(ctx.db, run.id)) finder.add(step);
    return finder.patterns();
  },
  { version: runVersion },
);

const MOST_SUCCESSES = 20;

export type SuccessRow = Pick<
  RunRow,
  'id' | 'digest' | 'sourceId' | 'trial' | 'model' | 'stepCount'
>;

function sameTask({ taskId, task, benchmark }: RunRow): Prisma.RunWhereInput | undefined {
  if (taskId !== null) return { taskId };
  return task.trim() ? { taskId: null, task, benchmark } : undefined;
}

/** Naming a run here tells its outcome, so one whose outcome is hidden is never named. */
export async function findSuccesses(ctx: Viewer, run: RunRow): Promise<SuccessRow[]> {
  const task = sameTask(run);
  if (!task || !(await showsOutcome(ctx, run))) return [];
  const rows = await ctx.db.run.findMany({
    where: {
      ...task,
      projectId: ctx.project.id,
      id: { not: run.id },
      outcome: 'succeeded',
      NOT: { exclusionReason: { not: null }, supersededBy: { some: {} } },
      OR: [{ batchId: null }, { batch: { hideOutcome: false } }],
    },
    select: { id: true, digest: true, sourceId: true, trial: true, model: true, stepCount: true },
    orderBy: { id: 'asc' },
    take: MOST_SUCCESSES,
  });
  // The same model differs in the fewest other ways.
  return rows.sort((a, b) => Number(b.model === run.model) - Number(a.model === run.model));
}

export const listSuccesses = operation(contracts.listSuccesses, async (ctx, input) => {
  const rows = await findSuccesses(ctx, await findRun(ctx, input.run));
  return {
    items: await withRunNames(
      ctx,
      rows.map((row) => ({ ...row, id: row.digest })),
      'id',
    ),
  };
});

export const compareWithSuccess = operation(contracts.compareWithSuccess, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  const other = (await findSuccesses(ctx, run)).find(({ digest }) => digest === input.other);
  if (!other)
    throw new Refusal('not_found', `${input.other} is not listed as a success on this task.`);
  const sketch = (runId: number) => mapSteps(ctx.db, runId, sketchStep);
  return alignRuns(await sketch(run.id), await sketch(other.id));
});
