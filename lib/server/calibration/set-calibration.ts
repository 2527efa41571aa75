import { recipeSchema } from '@/lib/core/api/batches';
import * as contracts from '@/lib/core/api/calibration';
import { Refusal } from '@/lib/core/errors';
import { answerSchema } from '@/lib/core/labels/answer';
import { reviewsFor } from '@/lib/core/protocol/queue';
import { auditEachRun } from '../audit/audit-each-run';
import { settleRuns } from '../labels/settle-runs';
import { unblind } from '../labels/unblind';
import type { ProjectContext } from '../platform/context';
import { json, Prisma, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import { lockRuns } from '../runs/lock-runs';
import { TRUSTED, USABLE } from './trusted-label';

interface Choice {
  purpose: contracts.CalibrationPurpose;
  runs?: string[];
  count?: number;
}

async function choose(ctx: ProjectContext, { purpose, runs, count }: Choice): Promise<number[]> {
  if (!runs === !count || (count && purpose === 'corpus')) {
    throw new Refusal('invalid', 'Give either `runs` or, to add calibration runs, a `count`.');
  }
  const chosen = runs
    ? Prisma.sql`r.digest = ANY(${runs}::text[])`
    : Prisma.sql`r.purpose = 'corpus' AND ${USABLE} ORDER BY r."queueOrder" & 1073741823 LIMIT ${count}`;
  const rows = await ctx.db.$queryRaw<{ id: number }[]>`
    SELECT r.id FROM "Run" r WHERE r."projectId" = ${ctx.project.id} AND ${chosen}`;
  if (count && rows.length === 0) {
    throw new Refusal('conflict', 'No corpus run has a ruling or an imported label to trust.');
  }
  return rows.map(({ id }) => id);
}

async function intoCalibration(
  { db }: ProjectContext,
  ids: number[],
  purpose: 'training' | 'check',
): Promise<number[]> {
  const runs = await db.$queryRaw<{ id: number; answer: unknown; closed: boolean }[]>`
    SELECT r.id, trusted.answer, r."closedAt" IS NOT NULL AS closed
    FROM "Run" r, LATERAL ${TRUSTED} trusted WHERE r.id = ANY(${ids}::int[]) AND ${USABLE}`;
  for (const run of runs) {
    const answer = answerSchema.parse(run.answer);
    // Trainees are shown this answer, and a finding's credit would name a reviewer.
    const findings = answer.findings.map((finding) => ({ ...finding, credit: undefined }));
    await db.run.updateMany({
      where: { id: run.id },
      data: {
        ...{ purpose, trustedLabel: json({ ...answer, findings }), labelsShown: true },
        ...(!run.closed && { reviewsWanted: 0 }),
      },
    });
  }
  const changed = runs.map(({ id }) => id);
  // Someone who is at work on one carries on, as calibration.
  await db.assignment.updateMany({
    where: { runId: { in: changed }, state: 'active' },
    data: { kind: 'calibration' },
  });
  return changed;
}

async function backToCorpus({ db, project }: ProjectContext, ids: number[]): Promise<number[]> {
  const { policy } = project;
  const runs = await db.run.findMany({
    where: { id: { in: ids }, purpose: { in: ['training', 'check'] } },
    select: { id: true, digest: true, outcome: true, closedAt: true, batchId: true, batch: true },
  });
  const requeued = (run: Pick<Row.Run, 'outcome' | 'closedAt' | 'batchId'>): boolean =>
    !run.closedAt && (run.batchId !== null || (policy.autoQueue && run.outcome !== 'succeeded'));
  for (const run of runs) {
    const design = run.batch ? recipeSchema.parse(run.batch.recipe) : policy;
    await db.run.updateMany({
      where: { id: run.id },
      data: {
        purpose: 'corpus',
        trustedLabel: Prisma.DbNull,
        ...(requeued(run) && { reviewsWanted: reviewsFor(run.digest, design) }),
      },
    });
  }
  return runs.map(({ id }) => id);
}

export const setCalibration = operation(contracts.setCalibration, async (ctx, input) => {
  const { purpose } = input;
  const ids = await choose(ctx, input);
  await lockRuns(ctx.db, ids);
  if (purpose !== 'corpus') {
    // Every run named, with a trusted label or not: the reply would tell which is which.
    await unblind(ctx, { runIds: ids, what: 'This calibration set', confirmed: input.unblind });
  }
  const changed = await (purpose === 'corpus'
    ? backToCorpus(ctx, ids)
    : intoCalibration(ctx, ids, purpose));
  await settleRuns(ctx.db, ctx.project, changed);
  await auditEachRun(ctx, changed, contracts.setCalibration.id, { purpose });
  await ctx.audit({ detail: { purpose, runs: changed.length } });
  return { changed: changed.length };
});
