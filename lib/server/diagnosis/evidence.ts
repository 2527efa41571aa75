import { z } from 'zod';
import type { RuleEvidence } from '@/lib/core/api/diagnosis';
import * as contracts from '@/lib/core/api/diagnosis';
import type { ConstraintSet } from '@/lib/core/constraints/language';
import { toolSchema } from '@/lib/core/trace/run';
import type { Step } from '@/lib/core/trace/step';
import { ruleEvidence } from '@/lib/eval/diagnosis/rule-evidence';
import type { BlindRun } from '@/lib/eval/method';
import { EVIDENCE } from '../labels/assistance';
import { findRun, type Scope } from '../labels/find-run';
import { unblind } from '../labels/unblind';
import type { RunRow } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import type { Db } from '../platform/db';
import { keptOperation } from '../platform/kept/kept-operation';
import { latestConstraints, projectConstraints } from '../projects/current-constraints';
import { mapSteps } from '../steps/read-steps';
import { runVersion } from '../steps/run-version';

const toolsSchema = z.array(toolSchema).nullable();

/** A stored run as a method may see it: with no label, outcome or reference. */
export async function loadBlindRun(db: Db, run: RunRow, known?: Step[]): Promise<BlindRun> {
  const steps = known ?? (await mapSteps(db, run.id, (step) => step));
  return { task: run.task, tools: toolsSchema.parse(run.tools) ?? undefined, steps };
}

type Opening = { run: string; unblind: boolean };

/** What a method says of a run is a model's label, so seeing it ends the viewer's blindness. */
async function unblindToEvidence(ctx: ProjectContext, input: Opening): Promise<void> {
  const run = await findRun(ctx, input.run);
  await unblind(ctx, { runIds: [run.id], what: EVIDENCE, confirmed: input.unblind });
}

async function evidenceOn(scope: Scope, run: string, set: ConstraintSet): Promise<RuleEvidence> {
  return ruleEvidence(await loadBlindRun(scope.db, await findRun(scope, run)), set);
}

export async function showDiagnosis(
  ctx: ProjectContext,
  input: Opening,
  set: ConstraintSet,
): Promise<RuleEvidence> {
  await unblindToEvidence(ctx, input);
  return evidenceOn(ctx, input.run, set);
}

export const openDiagnosis = keptOperation(
  contracts.openDiagnosis,
  async (ctx, { run }) =>
    evidenceOn(ctx, run, (await projectConstraints(ctx.db, ctx.project.id)).set),
  {
    write: unblindToEvidence,
    version: async (ctx, input) => [
      await runVersion(ctx, input),
      (await latestConstraints(ctx.db, ctx.project.id)).revision,
    ],
  },
);
