import { z } from 'zod';
import * as contracts from '@/lib/core/api/steps';
import { closingWords } from '@/lib/core/reading/closing-words';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { readLastSteps } from './read-steps';
import { showsOutcome } from './shows-outcome';

const versionsSchema = z.record(z.string(), z.string()).nullable();

export const getRunContext = operation(contracts.getRunContext, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  const { showReference } = ctx.project.policy;
  const source = await ctx.db.source.findUnique({ where: { id: run.sourceKey } });
  const facts: [string, string | null | undefined][] = [
    ['Source', source?.name],
    ['Source id', run.sourceId],
    ['Benchmark', run.benchmark],
    ['Task id', run.taskId],
    ['Trial', run.trial],
    ['Task category', run.taskCategory],
    ['Model', run.model],
    ['Agent', run.agent],
    ...Object.entries(versionsSchema.parse(run.versions) ?? {}),
  ];
  const hidesNothing = showReference && (await showsOutcome(ctx, run));
  return {
    task: run.task,
    finalAnswer: run.finalAnswer,
    closingWords: run.finalAnswer ? null : closingWords(await readLastSteps(ctx.db, run)),
    reference: showReference ? run.reference : null,
    facts: facts.flatMap(([name, value]) => (value ? [{ name, value }] : [])),
    tools: run.tools === null ? null : JSON.stringify(run.tools),
    metadata: hidesNothing && run.metadata !== null ? JSON.stringify(run.metadata) : null,
  };
});
