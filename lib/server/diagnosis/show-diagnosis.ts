import type { Diagnosis } from '@/lib/core/api/diagnosis';
import type { ConstraintSet } from '@/lib/core/constraints/language';
import { diagnose } from '@/lib/eval/diagnosis/diagnose';
import { unblind } from '../labels/unblind';
import type { ProjectContext } from '../platform/context';
import { findRun } from '../runs/find-run';
import { loadBlindRun } from './load-blind-run';

/** What a method says of a run is a model's label, so seeing it ends the viewer's blindness. */
export async function showDiagnosis(
  ctx: ProjectContext,
  input: { run: string; unblind: boolean },
  set: ConstraintSet,
): Promise<Diagnosis> {
  const run = await findRun(ctx, input.run);
  await unblind(ctx, { runIds: [run.id], what: 'This evidence', confirmed: input.unblind });
  return diagnose(await loadBlindRun(ctx.db, run), set);
}
