import type { CalibrationPurpose } from '@/lib/core/api/calibration';
import type { Answer } from '@/lib/core/labels/answer';
import { matchesTrusted } from '@/lib/core/protocol/calibration';
import { visibleSql, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';

/**
 * On "Run" r, to join laterally: its trusted label's `answer`, and where it is `from`. A ruling
 * comes first, then a label imported for calibration, then one imported as a review.
 */
export const TRUSTED = Prisma.sql`(
  SELECT answer, "from" FROM (
    SELECT 0 AS rank, id, answer, coalesce(source, 'Ruling') AS "from" FROM "Ruling"
    WHERE "runId" = r.id AND status = 'standing'
    UNION ALL
    SELECT CASE kind WHEN 'trusted' THEN 1 ELSE 2 END, id, answer, source FROM "Review"
    WHERE "runId" = r.id AND origin = 'imported'
      AND (kind = 'trusted' OR (kind = 'standard' AND r.state <> 'disputed'))) labels
  ORDER BY rank, id LIMIT 1)`;

/** On "Run" r: it can serve for calibration. Everyone may have read a pinned run's answer. */
export const USABLE = Prisma.sql`(r.purpose <> 'control' AND NOT r."everPinned"
  AND r."exclusionReason" IS NULL AND EXISTS ${TRUSTED})`;

/** On "Run" r: the viewer may know that it serves this purpose or, in the corpus, that it could. */
export function servingSql(viewer: Viewer, purpose: CalibrationPurpose): Prisma.Sql {
  return Prisma.sql`(${visibleSql(viewer)} AND r.purpose = ${purpose}::"RunPurpose"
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
    FROM "Run" r JOIN "Review" v ON v."runId" = r.id AND v.kind = 'calibration'
    WHERE r.purpose IN ('training', 'check') AND ${where}`;
  const { tolerance } = viewer.project.policy;
  return rows.map((row) => ({ ...row, correct: matchesTrusted(row, row.trusted, tolerance) }));
}

export function score(attempts: Attempt[]): { answered: number; correct: number } {
  return { answered: attempts.length, correct: attempts.filter(({ correct }) => correct).length };
}
