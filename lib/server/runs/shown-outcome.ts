import { gradingSchema, type Grading } from '@/lib/core/trace/grading';
import { OPEN_RUNS, RUNS, type RunRow, type Viewer } from '../labels/visibility';

type Placed = Pick<RunRow, 'id' | 'batchId' | 'purpose'>;

/**
 * Whether a hidden check that the viewer was given must hide its outcome to look like their other
 * work: the run that they had before it, or else the runs in the queue. Undefined for any other run.
 */
async function checkHidesOutcome(
  { db, project, userId }: Viewer,
  run: Placed,
): Promise<boolean | undefined> {
  if (run.purpose !== 'check') return undefined;
  const [check] = await db.$queryRaw<{ hides: boolean }[]>`
    SELECT coalesce(
      (SELECT b."hideOutcome" IS TRUE
        FROM "Assignment" a JOIN ${RUNS} r ON r.id = a."runId" LEFT JOIN "Batch" b ON b.id = r."batchId"
        WHERE a."projectId" = ${project.id} AND a."userId" = own."userId" AND a.id < own.id
          AND a.kind <> 'calibration'
        ORDER BY a.id DESC LIMIT 1),
      EXISTS (SELECT 1 FROM "Batch" b JOIN ${OPEN_RUNS} r ON r."batchId" = b.id
        WHERE b."projectId" = ${project.id} AND b."hideOutcome")) AS hides
    FROM "Assignment" own
    WHERE own."runId" = ${run.id} AND own."userId" = ${userId} AND own.kind = 'calibration'`;
  return check?.hides;
}

/** A batch with controls mixed in hides the outcome, whatever the policy says. */
export async function showsOutcome(viewer: Viewer, run: Placed): Promise<boolean> {
  if (!viewer.project.policy.showOutcome) return false;
  const hides = await checkHidesOutcome(viewer, run);
  if (hides !== undefined) return !hides;
  if (run.batchId === null) return true;
  return (await viewer.db.batch.count({ where: { id: run.batchId, hideOutcome: true } })) === 0;
}

/**
 * Grading reveals the outcome and the reference, so it is given only where both are. Hidden grading
 * looks like none, since a grader may write nothing about a run that succeeded.
 */
export function shownGrading(
  { project }: Viewer,
  run: Pick<RunRow, 'grading'>,
  withOutcome: boolean,
): Grading | undefined {
  if (!withOutcome || !project.policy.showReference) return undefined;
  const grading = gradingSchema.parse(run.grading ?? []);
  return grading.length > 0 ? grading : undefined;
}
