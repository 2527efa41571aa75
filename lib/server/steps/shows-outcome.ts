import type { ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';

export type Scope = Pick<ProjectContext, 'db' | 'project'>;

/** A batch with controls mixed in hides the outcome, whatever the policy says. */
export async function showsOutcome(
  { db, project }: Scope,
  run: Pick<Row.Run, 'batchId'>,
): Promise<boolean> {
  if (!project.policy.showOutcome) return false;
  if (run.batchId === null) return true;
  return (await db.batch.count({ where: { id: run.batchId, hideOutcome: true } })) === 0;
}
