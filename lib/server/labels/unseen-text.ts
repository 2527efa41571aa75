import * as contracts from '@/lib/core/api/unseen-text';
import { answerSchema } from '@/lib/core/labels/answer';
import { withRunNames } from './run-names';
import { json, Prisma, type Db } from '../platform/db';
import { operation } from '../platform/operation';
import { settleRuns } from './settle-runs';
import { closedRuns, reviewsOf, rulingsOf, type Viewer } from './visibility';

/**
 * An early review form could store an explanation that it was not showing. This gives FROM and WHERE
 * for each such label `l` that the viewer may read and that still has the explanation, with its run `r`.
 */
function unseenLabelsSql(viewer: Viewer): Prisma.Sql {
  const flagged = Prisma.sql`"projectId" = ${viewer.project.id} AND "unseenReason"`;
  return Prisma.sql`FROM (
      SELECT 'review' AS kind, id, "runId", answer FROM ${reviewsOf(viewer)} v WHERE ${flagged}
      UNION ALL SELECT 'ruling', id, "runId", answer FROM ${rulingsOf(viewer)} g WHERE ${flagged}) l
    JOIN ${closedRuns(viewer)} r ON r.id = l."runId"
    WHERE l.answer->>'reason' <> '' AND l.answer->'steps' <> '[]'`;
}

export const listUnseenText = operation(contracts.listUnseenText, async (ctx) => {
  const items = await ctx.db.$queryRaw<(contracts.UnseenText & { total: number })[]>`
    SELECT l.kind, l.id, r.digest AS run, r."sourceId", l.answer->>'verdict' AS verdict,
      l.answer->'steps' AS steps, l.answer->>'reason' AS reason,
      coalesce(r."finalLabel"->'reason' = l.answer->'reason', FALSE) AS "inFinalLabel",
      (SELECT v.answer->'steps' FROM ${reviewsOf(ctx)} v
        WHERE l.kind = 'ruling' AND v."runId" = r.id AND v.answer->'reason' = l.answer->'reason'
        ORDER BY v.id LIMIT 1) AS "writtenForSteps",
      count(*) OVER ()::int AS total
    ${unseenLabelsSql(ctx)}
    ORDER BY "inFinalLabel" DESC, r.id, l.kind, l.id LIMIT ${contracts.UNSEEN_LISTED}`;
  return { items: await withRunNames(ctx, items, 'run'), total: items[0]?.total ?? 0 };
});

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
    select: { version: true, guidelineVersion: true },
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
