import type { Feedback, Training } from '@/lib/core/api/calibration';
import { answerSchema } from '@/lib/core/labels/answer';
import { matchesTrusted, trainingStanding } from '@/lib/core/protocol/calibration';
import { labelsOn, ownTrainingAnswers, reviewedSql, RUNS, type RunRow } from '../labels/visibility';
import { requireUser, type ProjectContext } from '../platform/context';
import { offerableSql, unseenSql } from './pick-run';

/** The caller's next training run or hidden check, if there is one. */
export async function nextCalibrationRun(
  ctx: ProjectContext,
  purpose: 'training' | 'check',
): Promise<string | undefined> {
  const [run] = await ctx.db.$queryRaw<{ digest: string }[]>`
    SELECT r.digest FROM ${RUNS} r
    WHERE r.purpose IN ('training', 'check') AND r.purpose::text = ${purpose}
      AND r."exclusionReason" IS NULL AND ${offerableSql(ctx)}
    ORDER BY r."queueOrder" LIMIT 1`;
  return run?.digest;
}

function mark(ctx: ProjectContext, answer: unknown, trustedLabel: unknown): Feedback {
  const trusted = answerSchema.parse(trustedLabel);
  const { tolerance } = ctx.project.policy;
  return { trusted, correct: matchesTrusted(answerSchema.parse(answer), trusted, tolerance) };
}

/** The feedback on the caller's answer to a training run. A hidden check has none. */
export async function trainingFeedback(ctx: ProjectContext, run: RunRow): Promise<Feedback | null> {
  if (run.purpose !== 'training') return null;
  const [own] = await labelsOn(ctx.db, ownTrainingAnswers(ctx), [run.id]);
  return own ? mark(ctx, own.answer, own.trustedLabel) : null;
}

/** The caller's training round: the runs that they have answered, and those still open to them. */
export async function loadTraining(ctx: ProjectContext): Promise<Training> {
  requireUser(ctx);
  const rows = await ctx.db.$queryRaw<
    { run: string; task: string; trusted: unknown; answer: unknown }[]
  >`
    SELECT r.digest AS run, coalesce(nullif(left(r.task, 300), ''), r."sourceId") AS task,
      v."trustedLabel" AS trusted, v.answer
    FROM ${RUNS} r LEFT JOIN ${ownTrainingAnswers(ctx)} v ON v."runId" = r.id
    WHERE r."projectId" = ${ctx.project.id} AND r.purpose = 'training'
      AND r."exclusionReason" IS NULL
      AND (v.id IS NOT NULL OR (NOT ${reviewedSql(ctx)} AND ${unseenSql(ctx)}))
    ORDER BY v.id`;
  const items = rows
    .filter(({ answer }) => answer)
    .map(({ run, task, answer, trusted }) => ({
      run,
      task,
      correct: mark(ctx, answer, trusted).correct,
    }));
  const score = {
    total: rows.length,
    answered: items.length,
    correct: items.filter(({ correct }) => correct).length,
  };
  const { passMark } = ctx.project.policy;
  return { ...score, passMark, standing: trainingStanding(ctx.roles, score, passMark), items };
}

/** The caller's training score when it is under the pass mark, otherwise null. */
export async function failedTraining(
  ctx: ProjectContext,
): Promise<{ correct: number; total: number } | null> {
  const { passMark } = ctx.project.policy;
  if (passMark === null) return null;
  const { correct, total, standing } = await loadTraining(ctx);
  return standing !== 'exempt' && correct / total < passMark ? { correct, total } : null;
}
