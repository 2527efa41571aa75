import type { Assignment } from '@/lib/core/api/reviews';
import * as contracts from '@/lib/core/api/reviews';
import { draftSchema } from '@/lib/core/labels/answer';
import { labelSchema } from '@/lib/core/labels/label';
import { findRun } from '../labels/find-run';
import { RUN_LABELS, type RunRow } from '../labels/visibility';
import { requireUser, type ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';
import { operation } from '../platform/operation';
import { loadRunView } from '../runs/run-view';
import { formRules } from './complete-answer';
import { rulingsForReviewer } from './own-rulings';
import { reviewDraft, submittedReview, unsubmittedRevision } from './review-draft';
import { trainingFeedback } from './training';

type Progress = Pick<Assignment, 'mode' | 'ruling'> & { draft: unknown };

async function progress(
  ctx: ProjectContext,
  held: Row.Assignment,
  run: RunRow,
  review: Row.Review | null,
): Promise<Progress> {
  if (!review) {
    const mode = run.purpose === 'training' ? 'training' : 'review';
    return { mode, ruling: null, draft: held.draft };
  }
  if (!review.lockedAt) return { mode: 'revise', ruling: null, draft: held.draft };
  const ruling = (await rulingsForReviewer(ctx, [run.id])).get(run.id) ?? null;
  return { mode: 'locked', ruling, draft: review.answer };
}

/** Everything that the review page needs for one run, and nothing of anyone else's work. */
export async function assignmentView(
  ctx: ProjectContext,
  held: Row.Assignment,
  run: RunRow,
  around?: number,
): Promise<Assignment> {
  const form = await formRules(ctx);
  const review = await submittedReview(ctx, held);
  const { draft, ...standing } = await progress(ctx, held, run, review);
  const guidelineChanged =
    form.guidelineVersion > 1 &&
    (await ctx.db.member.count({
      where: {
        projectId: held.projectId,
        userId: held.userId,
        guidelineSeen: { lt: form.guidelineVersion },
      },
    })) > 0;
  return {
    ...standing,
    mode: ctx.project.archivedAt ? 'locked' : standing.mode,
    feedback: standing.mode === 'locked' ? await trainingFeedback(ctx, run) : null,
    id: held.id,
    view: await loadRunView(ctx, run, { around }),
    form,
    draft: draft ? draftSchema.parse(draft) : null,
    draftVersion: held.draftVersion,
    draftState: reviewDraft(held, review),
    unsubmittedRevision: unsubmittedRevision(held, review),
    activeMs: held.activeMs,
    guidelineChanged,
    suggestion: held.suggestion ? labelSchema.parse(held.suggestion) : null,
  };
}

export const getAssignment = operation(contracts.getAssignment, async (ctx, { run, around }) => {
  const held = await ctx.db.assignment.findFirst({
    where: {
      projectId: ctx.project.id,
      userId: requireUser(ctx).id,
      ...(run ? { runId: (await findRun(ctx, run)).id } : { state: 'active' }),
    },
    orderBy: { id: 'asc' },
    include: { run: { omit: RUN_LABELS } },
  });
  return { assignment: held && (await assignmentView(ctx, held, held.run, around)) };
});
