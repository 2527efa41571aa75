import { diagnose } from '@/lib/eval/diagnosis/diagnose';
import type { ProjectContext } from '../platform/context';
import { json, type Row } from '../platform/db';
import { loadBlindRun } from './load-blind-run';
import { projectConstraints } from './project-constraints';

/**
 * The method's label, for the random share of assignments that are assisted. The draw comes first
 * and stands even if the method finds nothing, so that the two arms hold the same kind of runs.
 */
export async function drawSuggestion(
  { db, project }: ProjectContext,
  run: Row.Run,
): Promise<ReturnType<typeof json> | undefined> {
  const { assistShare, assistMethod } = project.policy;
  if (Math.random() >= assistShare) return undefined;
  const { set } = await projectConstraints(db, project.id);
  return json(diagnose(await loadBlindRun(db, run), set)[assistMethod]);
}
