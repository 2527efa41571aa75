import { answerSchema } from '@/lib/core/labels/answer';
import { matchesTrusted } from '@/lib/core/protocol/calibration';
import { can } from '@/lib/core/protocol/permissions';
import { requireUser, type ProjectContext } from '../platform/context';
import { offerableSql, unseenSql } from './eligibility';

/** The caller's next training run or hidden check, if there is one. */
export async function nextCalibrationRun(
  ctx: ProjectContext,
  purpose: 'training' | 'check',
): Promise<string | undefined> {
  const [run] = await ctx.db.$queryRaw<{ digest: string }[]>`
    SELECT r.digest FROM "Run" r
    WHERE r.purpose IN ('training', 'check') AND r.purpose::text = ${purpose}
      AND r."exclusionReason" IS NULL AND ${offerableSql(ctx)}
    ORDER BY r."queueOrder" LIMIT 1`;
  return run?.digest;
}

/** The caller's training score when it is under the pass mark, otherwise null. */
export async function failedTraining(
  ctx: ProjectContext,
): Promise<{ correct: number; total: number } | null> {
  const { passMark, tolerance } = ctx.project.policy;
  // Leads and adjudicators can read the trusted labels, so they are not tested on them.
  if (passMark === null || can(ctx.roles, 'readLabels')) return null;
  const rows = await ctx.db.$queryRaw<{ trusted: unknown; answer: unknown }[]>`
    SELECT r."trustedLabel" AS trusted, v.answer FROM "Run" r
    LEFT JOIN "Review" v ON v."runId" = r.id AND v."userId" = ${requireUser(ctx).id}
    WHERE r."projectId" = ${ctx.project.id} AND r.purpose = 'training'
      AND r."exclusionReason" IS NULL
      AND (v.kind = 'calibration' OR (v.id IS NULL AND ${unseenSql(ctx)}))`;
  const correct = rows.filter(
    ({ answer, trusted }) =>
      answer && matchesTrusted(answerSchema.parse(answer), answerSchema.parse(trusted), tolerance),
  ).length;
  return correct / rows.length < passMark ? { correct, total: rows.length } : null;
}
