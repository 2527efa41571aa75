import type { StoredDraft } from '@/lib/core/api/draft-fields';
import * as contracts from '@/lib/core/api/reviews';
import type { InputOf } from '@/lib/core/api/routes';
import { sameData } from '@/lib/core/json';
import { draftSchema, type Draft } from '@/lib/core/labels/answer';
import { labelsOn, ownReviews, RUNS, type Viewer } from '../labels/visibility';
import { authorize } from '../platform/authorize';
import type { ProjectContext } from '../platform/context';
import { Prisma, type Row } from '../platform/db';
import { checkSender, draftConflict } from '../platform/drafts';
import { operation } from '../platform/operation';
import { findAssignment, leaseEnd, lockRunToReview, takeLease } from './leases';

export async function submittedReview(
  viewer: Viewer,
  held: Row.Assignment,
): Promise<Row.Review | null> {
  if (held.state !== 'submitted') return null;
  return (await labelsOn(viewer.db, ownReviews(viewer), [held.runId]))[0] ?? null;
}

/** A review's draft is kept on its assignment, so that one statement saves it and renews the lease. */
export function reviewDraft(
  held: Row.Assignment,
  review: Row.Review | null,
): StoredDraft<Draft | null> {
  return {
    draft: draftSchema.nullable().parse(held.draft),
    user: held.userId,
    version: held.draftVersion,
    tab: held.draftTab,
    submitted: review !== null && sameData(held.draft, review.answer),
  };
}

/** Changes to a submitted review that were saved as a draft and not submitted. */
export function unsubmittedRevision(held: Row.Assignment, review: Row.Review | null): Draft | null {
  const { draft, submitted } = reviewDraft(held, review);
  return review && !submitted ? draft : null;
}

type Save = InputOf<typeof contracts.saveDraft.route>;

interface Saved {
  runId: number;
  version: number;
  review: 'revisable' | 'final' | null;
}

/**
 * Stores the draft and renews the lease, unless the draft has since been changed elsewhere. A script
 * may repeat a save. A browser tab is told of the newer version, which may be its own submission.
 */
async function storeDraft(
  ctx: ProjectContext,
  { run, draft, baseVersion, activeMs, sender }: Save,
  condition: Prisma.Sql,
): Promise<Saved | undefined> {
  const sent = Prisma.sql`coalesce(${draft ? JSON.stringify(draft) : null}::jsonb, a.draft)`;
  const [saved] = await ctx.db.$queryRaw<Saved[]>`
    UPDATE "Assignment" a SET draft = ${sent},
      "draftVersion" = a."draftVersion" + (${sent} IS DISTINCT FROM a.draft)::int,
      "draftTab" = CASE WHEN ${sent} IS DISTINCT FROM a.draft
        THEN ${sender?.tab ?? null} ELSE a."draftTab" END,
      "activeMs" = greatest(a."activeMs", ${activeMs}::int),
      "leaseUntil" = ${leaseEnd(ctx)}, "updatedAt" = now()
    WHERE a."userId" = ${ctx.userId} AND ${condition}
      AND a."runId" = (SELECT id FROM ${RUNS} r WHERE "projectId" = ${ctx.project.id} AND digest = ${run})
      AND ((${!sender}::boolean AND ${sent} IS NOT DISTINCT FROM a.draft)
        OR a."draftVersion" = coalesce(${baseVersion ?? null}::bigint, a."draftVersion"))
    RETURNING a."runId", a."draftVersion" AS version, (
      SELECT CASE WHEN v."lockedAt" IS NULL THEN 'revisable' ELSE 'final' END
      FROM ${ownReviews(ctx)} v WHERE v."runId" = a."runId" LIMIT 1) AS review`;
  return saved;
}

/** A save whose lease has run out, or whose draft has changed elsewhere. It may take a new lease. */
async function storeUnderLocks(
  unlocked: ProjectContext,
  input: Save,
): Promise<Saved & { leaseLost: boolean }> {
  const { db, actor } = unlocked;
  const { permission } = contracts.saveDraft;
  const membership = await authorize(db, actor, input.project, permission, { shareLock: true });
  const ctx = { ...unlocked, ...membership };
  const run = await lockRunToReview(ctx, input.run);
  const saved = await storeDraft(ctx, input, Prisma.sql`TRUE`);
  const held = await findAssignment(ctx, run.id);
  if (!saved) throw draftConflict(reviewDraft(held, await submittedReview(ctx, held)));
  return { ...saved, leaseLost: held.state === 'expired' && !(await takeLease(ctx, run)) };
}

export const saveDraft = operation(
  contracts.saveDraft,
  async (ctx, input) => {
    checkSender(ctx, input.sender);
    // The usual save changes no lease's state, so it waits for neither the project nor the run.
    const usual = await storeDraft(ctx, input, Prisma.sql`a.state <> 'expired'`);
    const saved = usual ? { ...usual, leaseLost: false } : await storeUnderLocks(ctx, input);
    await ctx.audit({ runId: saved.runId });
    return saved;
  },
  { lock: 'none' },
);
