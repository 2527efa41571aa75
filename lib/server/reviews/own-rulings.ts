import { answerSchema, type Answer } from '@/lib/core/labels/answer';
import { labelsOn, rulingsOnOwnReviews } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';

/** The rulings on those of these runs that the caller reviewed, by run. */
export async function rulingsForReviewer(
  ctx: ProjectContext,
  runIds: number[],
): Promise<Map<number, { answer: Answer; rationale: string }>> {
  const rulings = await labelsOn(ctx.db, rulingsOnOwnReviews(ctx), runIds);
  return new Map(
    rulings.map(({ runId, answer, rationale }) => [
      runId,
      { answer: answerSchema.parse(answer), rationale },
    ]),
  );
}
