import { recipeSchema } from '@/lib/core/api/batches';
import type { CalibrationPurpose } from '@/lib/core/api/calibration';
import * as contracts from '@/lib/core/api/calibration';
import { Refusal } from '@/lib/core/errors';
import { answerSchema, type Answer } from '@/lib/core/labels/answer';
import { matchesTrusted } from '@/lib/core/protocol/calibration';
import { reviewsFor } from '@/lib/core/protocol/queue';
import { lockRuns } from '../labels/find-run';
import { settleRuns } from '../labels/settle-runs';
import { unblind } from '../labels/unblind';
import {
  comparedReviews,
  countRows,
  UNFILTERED,
  visibleRuns,
  type Viewer,
} from '../labels/visibility';
import type { ProjectContext } from '../platform/context';
import { json, Prisma, type Row } from '../platform/db';
import { defineLargeChange, type ChangeScope } from '../platform/large-change';
import { operation } from '../platform/operation';
import { auditEachRun } from '../projects/audit-log';

const all = UNFILTERED.calibration;

/**
 * To join laterally to a run `r`: the `answer` to trust, and where it is `from`. A ruling comes
 * first, then a label imported for calibration, then one imported as a review.
 */
export const TRUSTED = Prisma.sql`(
  SELECT answer, "from" FROM (
    SELECT 0 AS rank, id, answer, coalesce(source, 'Ruling') AS "from" FROM ${all.rulings}
    WHERE "runId" = r.id AND status = 'standing'
    UNION ALL
    SELECT CASE kind WHEN 'trusted' THEN 1 ELSE 2 END, id, answer, source FROM ${all.reviews}
    WHERE "runId" = r.id AND origin = 'imported'
      AND (kind = 'trusted' OR (kind = 'standard' AND r.state <> 'disputed'))) labels
  ORDER BY rank, id LIMIT 1)`;

/** The run can be used for calibration. A pinned run cannot, since everyone may know its answer. */
const USABLE = Prisma.sql`(r.purpose <> 'control' AND NOT r."everPinned"
  AND r."exclusionReason" IS NULL AND EXISTS ${TRUSTED})`;

/** The run is a training run or a check. For `corpus`: it is not, but could become one. */
export function servesSql(purpose: CalibrationPurpose): Prisma.Sql {
  return Prisma.sql`(r.purpose = ${purpose}::"RunPurpose"
    AND ${purpose === 'corpus' ? USABLE : Prisma.sql`r."exclusionReason" IS NULL`})`;
}

type Placed = Pick<Answer, 'verdict' | 'steps'>;

export interface Attempt {
  runId: number;
  userId: string;
  purpose: CalibrationPurpose;
  correct: boolean;
}

/** The calibration reviews of the runs that meet a condition, marked against the trusted labels. */
export async function loadAttempts(viewer: Viewer, where: Prisma.Sql): Promise<Attempt[]> {
  const rows = await viewer.db.$queryRaw<
    (Omit<Attempt, 'correct'> & Placed & { trusted: Placed })[]
  >`
    SELECT v."runId", v."userId", r.purpose::text, v.verdict, v.steps, jsonb_build_object(
      'verdict', r."trustedLabel"->'verdict', 'steps', r."trustedLabel"->'steps') AS trusted
    FROM ${visibleRuns(viewer)} r
    JOIN ${comparedReviews(viewer)} v ON v."runId" = r.id AND v.kind = 'calibration'
    WHERE r.purpose IN ('training', 'check') AND ${where}`;
  const { tolerance } = viewer.project.policy;
  return rows.map((row) => ({ ...row, correct: matchesTrusted(row, row.trusted, tolerance) }));
}

export function score(attempts: Attempt[]): { answered: number; correct: number } {
  return { answered: attempts.length, correct: attempts.filter(({ correct }) => correct).length };
}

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
    SELECT r.id FROM ${all.runs} r WHERE r."projectId" = ${ctx.project.id} AND ${chosen}`;
  if (count && rows.length === 0) {
    throw new Refusal('conflict', 'No corpus run has a ruling or an imported label to trust.');
  }
  return rows.map(({ id }) => id);
}

async function intoCalibration(
  { db }: ChangeScope,
  ids: number[],
  purpose: 'training' | 'check',
): Promise<number[]> {
  const runs = await db.$queryRaw<{ id: number; answer: unknown; closed: boolean }[]>`
    SELECT r.id, trusted.answer, r."closedAt" IS NOT NULL AS closed
    FROM ${all.runs} r, LATERAL ${TRUSTED} trusted WHERE r.id = ANY(${ids}::int[]) AND ${USABLE}`;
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
  // Someone who is reviewing one of these runs carries on, and their review counts as calibration.
  await db.assignment.updateMany({
    where: { runId: { in: changed }, state: 'active' },
    data: { kind: 'calibration' },
  });
  return changed;
}

async function backToCorpus({ db, project }: ChangeScope, ids: number[]): Promise<number[]> {
  const { policy } = project;
  const runs = await db.run.findMany({
    where: { id: { in: ids }, purpose: { in: ['training', 'check'] } },
    select: { id: true, digest: true, outcome: true, closedAt: true, batchId: true, batch: true },
  });
  const requeued = (run: Pick<Row.Run, 'outcome' | 'closedAt' | 'batchId'>): boolean =>
    !run.closedAt && (run.batchId !== null || (policy.autoQueue && run.outcome !== 'succeeded'));
  for (const run of runs) {
    // A random sample's batch has no design of its own.
    const design = recipeSchema.safeParse(run.batch?.recipe).data ?? policy;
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

const changePurpose = defineLargeChange(
  'calibration',
  async (scope, { purpose }: Pick<Choice, 'purpose'>, ids) => {
    await lockRuns(scope.db, ids);
    const changed = await (purpose === 'corpus'
      ? backToCorpus(scope, ids)
      : intoCalibration(scope, ids, purpose));
    await settleRuns(scope.db, scope.project, changed, { locked: true });
    await auditEachRun(scope, changed, contracts.setCalibration.id, { purpose });
    return changed;
  },
);

export const setCalibration = operation(
  contracts.setCalibration,
  async (ctx, input) => {
    const { purpose } = input;
    const ids = await choose(ctx, input);
    if (purpose !== 'corpus') {
      // This covers runs with no label to trust too, since the reply reveals which those are.
      await unblind(ctx, { runIds: ids, what: 'This calibration set', confirmed: input.unblind });
    }
    const fits = purpose === 'corpus' ? Prisma.sql`r.purpose IN ('training', 'check')` : USABLE;
    const runs = await countRows(
      ctx.db,
      all.runs,
      Prisma.sql`r.id = ANY(${ids}::int[]) AND ${fits}`,
    );
    await ctx.audit({ detail: { purpose, runs } });
    const finish = await changePurpose(ctx, { purpose }, ids);
    return async () => ({ changed: (await finish()).flat().length });
  },
  { lock: 'turn' },
);
