import { evaluationOptionsSchema, type EvaluationView } from '@/lib/core/api/evaluations';
import { Refusal } from '@/lib/core/errors';
import { reportSchema, type Report } from '@/lib/core/evaluation/report';
import { blindSql } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';

export async function findEvaluation(
  { db, project }: ProjectContext,
  id: string,
): Promise<Row.Evaluation> {
  const row = await db.evaluation.findFirst({ where: { id, projectId: project.id } });
  if (!row) throw new Refusal('not_found', `This project has no evaluation ${id}.`);
  return row;
}

/**
 * A report's figures follow from every label in its release, and a small slice can give one away.
 * So it is withheld while any of those runs is open again, until the viewer opens the release.
 */
async function isBlindTo(ctx: ProjectContext, releaseId: string): Promise<boolean> {
  if (ctx.userId === null) return false;
  const rows = await ctx.db.$queryRaw<unknown[]>`
    SELECT 1 FROM "Release" rel CROSS JOIN unnest(rel."labelledRuns") AS labelled(id)
    JOIN "Run" r ON r.id = labelled.id
    WHERE rel.id = ${releaseId} AND (${blindSql(ctx)} OR (r."closedAt" IS NULL AND NOT EXISTS (
      SELECT 1 FROM "Exposure" seen WHERE seen."runId" = r.id AND seen."userId" = ${ctx.userId})))
    LIMIT 1`;
  return rows.length > 0;
}

/** The only way to a stored report. */
export async function viewEvaluation(
  ctx: ProjectContext,
  row: Row.Evaluation,
): Promise<EvaluationView & { report: Report | null }> {
  const { db } = ctx;
  const release = await db.release.findUniqueOrThrow({
    where: { id: row.releaseId },
    select: { name: true },
  });
  const blind = await isBlindTo(ctx, row.releaseId);
  const job = await db.job.findUnique({ where: { id: row.jobId ?? '' } });
  return {
    id: row.id,
    release: release.name,
    createdAt: row.createdAt.toISOString(),
    options: evaluationOptionsSchema.parse(row.options),
    job,
    finished: row.report !== null,
    blind,
    report: row.report === null || blind ? null : reportSchema.parse(row.report),
  };
}
