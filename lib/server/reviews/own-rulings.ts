import { answerSchema, type Answer } from '@/lib/core/labels/answer';
import { reviewedAndClosedSql } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';

export interface OwnRuling {
  answer: Answer;
  rationale: string;
}

/** The rulings on those of these runs that the caller reviewed. A hidden check keeps its secret. */
export async function rulingsForReviewer(
  ctx: ProjectContext,
  runIds: number[],
): Promise<Map<number, OwnRuling>> {
  const rows = await ctx.db.$queryRaw<{ id: number; answer: unknown; rationale: string }[]>`
    SELECT r.id, g.answer, g.rationale FROM "Run" r
    JOIN "Ruling" g ON g."runId" = r.id AND g.status = 'standing'
    WHERE r.id = ANY(${runIds}::int[]) AND r.purpose <> 'check' AND ${reviewedAndClosedSql(ctx)}`;
  return new Map(
    rows.map(({ id, answer, rationale }) => [
      id,
      { answer: answerSchema.parse(answer), rationale },
    ]),
  );
}
