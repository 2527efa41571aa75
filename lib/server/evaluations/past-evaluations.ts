import { Readable } from 'node:stream';
import { evaluationOptionsSchema, type EvaluationView } from '@/lib/core/api/evaluations';
import * as contracts from '@/lib/core/api/evaluations';
import { Refusal } from '@/lib/core/errors';
import { reportSchema, type Report } from '@/lib/core/evaluation/report';
import { rankedMethods } from '@/lib/core/evaluation/tables';
import { REPORT_FORMATS } from '@/lib/eval/report/files';
import { blindSql, exposedSql, RUNS } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';
import { operation } from '../platform/operation';
import { cursorId } from '../platform/paging';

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
    JOIN ${RUNS} r ON r.id = labelled.id
    WHERE rel.id = ${releaseId}
      AND (${blindSql(ctx)} OR (r."closedAt" IS NULL AND NOT ${exposedSql(ctx)}))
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

export const listEvaluations = operation(
  contracts.listEvaluations,
  async (ctx, { cursor, limit }) => {
    const skip = cursorId(cursor) ?? 0;
    const rows = await ctx.db.evaluation.findMany({
      where: { projectId: ctx.project.id },
      orderBy: [{ createdAt: 'desc' }, { id: 'asc' }],
      skip,
      take: limit + 1,
    });
    const items = [];
    for (const row of rows.slice(0, limit)) {
      const { report, ...view } = await viewEvaluation(ctx, row);
      const ranked = report && rankedMethods(report);
      const [best] = ranked ?? [];
      items.push({
        ...view,
        best: best ? { method: best[0], exact: best[1].exact } : null,
        methodsScored: ranked && ranked.length,
      });
    }
    return { items, nextCursor: rows.length > limit ? String(skip + limit) : null };
  },
);

export const getEvaluation = operation(contracts.getEvaluation, async (ctx, input) =>
  viewEvaluation(ctx, await findEvaluation(ctx, input.evaluation)),
);

export const downloadEvaluation = operation(contracts.downloadEvaluation, async (ctx, input) => {
  const row = await findEvaluation(ctx, input.evaluation);
  const { report, finished, release } = await viewEvaluation(ctx, row);
  if (!finished) throw new Refusal('conflict', 'This evaluation has not finished.');
  if (!report) {
    throw new Refusal(
      'conflict',
      `This report follows from labels that are hidden from you. Open release ${release} first.`,
    );
  }
  return {
    fileName: `${ctx.project.slug}-${release}-evaluation.${input.format}`,
    mediaType: 'application/octet-stream',
    body: Readable.from([await REPORT_FORMATS[input.format](report)]),
  };
});

export const deleteEvaluation = operation(contracts.deleteEvaluation, async (ctx, input) => {
  const { id, jobId } = await findEvaluation(ctx, input.evaluation);
  if (
    await ctx.db.job.count({ where: { id: jobId ?? '', status: { in: ['queued', 'running'] } } })
  ) {
    throw new Refusal('conflict', 'This evaluation is running. Cancel it first.');
  }
  await ctx.db.evaluation.deleteMany({ where: { id } });
  await ctx.audit({ detail: { evaluation: id } });
  return { ok: true as const };
});
