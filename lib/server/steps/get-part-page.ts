import * as contracts from '@/lib/core/api/steps';
import { Refusal } from '@/lib/core/errors';
import { pageOf } from '@/lib/core/reading/pages';
import { partText } from '@/lib/core/trace/text';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { readStep } from './read-steps';

export const getPartPage = operation(contracts.getPartPage, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  const part = (await readStep(ctx.db, run.id, input.step)).parts[input.part];
  if (!part) throw new Refusal('not_found', `Step ${input.step} has no part ${input.part}.`);
  return { text: pageOf(partText(part), input.page) };
});
