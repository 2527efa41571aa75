import * as contracts from '@/lib/core/api/unseen-text';
import { answerSchema } from '@/lib/core/labels/answer';
import { settleRuns } from '../labels/settle-runs';
import { json, type Db } from '../platform/db';
import { operation } from '../platform/operation';
import { unseenLabelsSql } from './unseen-sql';

interface Found {
  kind: 'review' | 'ruling';
  id: number;
  runId: number;
  answer: unknown;
}

async function removeReason(db: Db, { kind, id, runId, answer: stored }: Found): Promise<void> {
  const { reason, ...rest } = answerSchema.parse(stored);
  const answer = json(rest);
  if (kind === 'ruling') {
    // In place, since a release holds superseded rulings too.
    await db.ruling.updateMany({ where: { id }, data: { answer } });
    await db.$executeRaw`UPDATE "Run" SET "trustedLabel" = "trustedLabel" - 'reason'
      WHERE id = ${runId} AND "trustedLabel" = ${JSON.stringify({ ...rest, reason })}::jsonb`;
    return;
  }
  const { version, guidelineVersion } = await db.review.update({
    where: { id },
    data: { answer, version: { increment: 1 } },
  });
  await db.reviewVersion.createMany({ data: { reviewId: id, version, answer, guidelineVersion } });
}

export const resolveUnseenText = operation(contracts.resolveUnseenText, async (ctx, input) => {
  const { db } = ctx;
  const { choice } = input;
  const named = input.labels.map(({ kind, id }) => `${kind} ${id}`);
  const find = (): Promise<Found[]> => db.$queryRaw<Found[]>`
    SELECT l.kind, l.id, l."runId", l.answer ${unseenLabelsSql(ctx)}
      AND l.kind || ' ' || l.id = ANY(${named}::text[])
    ORDER BY r.id FOR NO KEY UPDATE OF r`;
  // The first call takes the runs' locks. The second sees what their last holder wrote.
  await find();
  const labels = await find();
  for (const label of labels) {
    if (choice === 'remove') await removeReason(db, label);
    const update = { where: { id: label.id }, data: { unseenReason: false } };
    await (label.kind === 'review' ? db.review.updateMany(update) : db.ruling.updateMany(update));
    await ctx.audit({ runId: label.runId, detail: { choice, kind: label.kind } });
  }
  await settleRuns(
    db,
    ctx.project,
    labels.map(({ runId }) => runId),
  );
  return { changed: labels.length };
});
