import * as contracts from '@/lib/core/api/steps';
import { Refusal } from '@/lib/core/errors';
import { alignRuns, sketchStep, type Sketch } from '@/lib/core/reading/align-runs';
import type { Db } from '../platform/db';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { findSuccesses } from './find-successes';
import { eachStep } from './read-steps';

async function sketchRun(db: Db, runId: number): Promise<Sketch[]> {
  const sketches: Sketch[] = [];
  for await (const step of eachStep(db, runId)) sketches.push(sketchStep(step));
  return sketches;
}

export const compareWithSuccess = operation(contracts.compareWithSuccess, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  const other = (await findSuccesses(ctx, run)).find(({ digest }) => digest === input.other);
  if (!other)
    throw new Refusal('not_found', `${input.other} is not listed as a success on this task.`);
  return alignRuns(await sketchRun(ctx.db, run.id), await sketchRun(ctx.db, other.id));
});
