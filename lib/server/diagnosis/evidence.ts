import { z } from 'zod';
import type { RuleEvidence } from '@/lib/core/api/diagnosis';
import * as contracts from '@/lib/core/api/diagnosis';
import type { ConstraintSet } from '@/lib/core/constraints/language';
import { toolSchema } from '@/lib/core/trace/run';
import type { Step } from '@/lib/core/trace/step';
import { ruleEvidence } from '@/lib/eval/diagnosis/rule-evidence';
import type { BlindRun } from '@/lib/eval/method';
import { EVIDENCE } from '../labels/assistance';
import { findRun } from '../labels/find-run';
import { unblind } from '../labels/unblind';
import type { RunRow } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { json, type Db } from '../platform/db';
import { operation } from '../platform/operation';
import { projectConstraints } from '../projects/current-constraints';
import { mapSteps } from '../steps/read-steps';

const toolsSchema = z.array(toolSchema).nullable();

/** A stored run as a method may see it: with no label, outcome or reference. */
export async function loadBlindRun(db: Db, run: RunRow, known?: Step[]): Promise<BlindRun> {
  const steps = known ?? (await mapSteps(db, run.id, (step) => step));
  return { task: run.task, tools: toolsSchema.parse(run.tools) ?? undefined, steps };
}

/** What a method says of a run is a model's label, so seeing it ends the viewer's blindness. */
export async function showDiagnosis(
  ctx: ProjectContext,
  input: { run: string; unblind: boolean },
  set: ConstraintSet,
): Promise<RuleEvidence> {
  const run = await findRun(ctx, input.run);
  await unblind(ctx, { runIds: [run.id], what: EVIDENCE, confirmed: input.unblind });
  return ruleEvidence(await loadBlindRun(ctx.db, run), set);
}

export const openDiagnosis = operation(contracts.openDiagnosis, async (ctx, input) =>
  showDiagnosis(ctx, input, (await projectConstraints(ctx.db, ctx.project.id)).set),
);

/**
 * The method's label, for the random share of assignments that are assisted. An assignment stays
 * assisted even if the method finds nothing, so that assisted and unassisted reviews cover the same
 * kinds of run.
 */
export async function drawSuggestion(
  { db, project }: ProjectContext,
  run: RunRow,
): Promise<ReturnType<typeof json> | undefined> {
  const { assistShare, assistMethod } = project.policy;
  if (Math.random() >= assistShare) return undefined;
  const { set } = await projectConstraints(db, project.id);
  return json(ruleEvidence(await loadBlindRun(db, run), set)[assistMethod]);
}
