import * as contracts from '@/lib/core/api/reviews';
import { draftSchema } from '@/lib/core/labels/answer';
import { className } from '@/lib/core/labels/compare-classes';
import { projectTaxonomies } from '../labels/current-guideline';
import { labelsOn, ownReviews } from '../labels/visibility';
import { requireUser } from '../platform/context';
import type { Row } from '../platform/db';
import { operation } from '../platform/operation';
import { cursorId, toPage } from '../platform/paging';
import { rulingsForReviewer } from './own-rulings';
import { unsubmittedRevision } from './review-draft';

function statusOf(
  held: Row.Assignment,
  review: Row.Review | undefined,
): 'in_progress' | 'set_aside' | 'revisable' | 'final' | 'late' {
  if (!review) return held.state === 'active' ? 'in_progress' : 'set_aside';
  if (review.kind === 'late') return 'late';
  return review.lockedAt ? 'final' : 'revisable';
}

export const listOwnReviews = operation(contracts.listOwnReviews, async (ctx, input) => {
  const userId = requireUser(ctx).id;
  const rows = await ctx.db.assignment.findMany({
    where: { projectId: ctx.project.id, userId, id: { lt: cursorId(input.cursor) } },
    orderBy: { id: 'desc' },
    take: input.limit + 1,
    include: { run: { select: { digest: true, sourceId: true, task: true } } },
  });
  const runIds = rows.map((row) => row.runId);
  const reviews = await labelsOn(ctx.db, ownReviews(ctx), runIds);
  const rulings = await rulingsForReviewer(ctx, runIds);
  const taxonomies = await projectTaxonomies(ctx.db, ctx.project.id);

  return toPage(rows, input.limit, ({ run, ...held }) => {
    const review = reviews.find(({ runId }) => runId === held.runId);
    const answer = draftSchema.nullable().parse(review?.answer ?? held.draft);
    return {
      run: run.digest,
      sourceId: run.sourceId,
      task: run.task.slice(0, 300).toWellFormed(),
      status: statusOf(held, review),
      answer,
      hasUnsubmittedRevision: unsubmittedRevision(held, review ?? null) !== null,
      className: (answer && className(answer, taxonomies)) ?? null,
      ruling: rulings.get(held.runId)?.answer ?? null,
      activeMs: held.activeMs,
      updatedAt: held.updatedAt.toISOString(),
    };
  });
});
