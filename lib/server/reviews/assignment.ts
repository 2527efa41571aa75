import type { Assignment } from '@/lib/core/api/reviews';
import * as contracts from '@/lib/core/api/reviews';
import { answerSchema, draftSchema } from '@/lib/core/labels/answer';
import { className } from '@/lib/core/labels/compare-classes';
import { projectTaxonomies } from '../labels/current-guideline';
import { findRun, findRunByKey } from '../labels/find-run';
import { withBylines } from '../labels/ruling-authors';
import { runNamer } from '../labels/run-names';
import { labelsOn, ownReviews, rulingsOnOwnReviews, type RunRow } from '../labels/visibility';
import { requireUser, type ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';
import { operation } from '../platform/operation';
import { cursorId, toPage } from '../platform/paging';
import { loadRunView } from '../runs/run-view';
import { formRules } from './complete-answer';
import { reviewDraft, submittedReview, unsubmittedRevision } from './drafts';
import { suggestionOn } from './suggestion';
import { trainingFeedback } from './training';

/** The rulings on those of these runs that the caller reviewed, by run. */
async function rulingsForReviewer(
  ctx: ProjectContext,
  runIds: number[],
): Promise<Map<number, NonNullable<Assignment['ruling']>>> {
  const rulings = await labelsOn(ctx.db, rulingsOnOwnReviews(ctx), runIds);
  return new Map(
    (await withBylines(ctx.db, rulings)).map(({ runId, answer, rationale, by, createdAt }) => [
      runId,
      { answer: answerSchema.parse(answer), rationale, by, createdAt },
    ]),
  );
}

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
async function assignmentView(
  ctx: ProjectContext,
  held: Row.Assignment,
  run: RunRow,
  around?: number,
): Promise<Assignment> {
  const form = await formRules(ctx);
  const review = await submittedReview(ctx, held);
  const { draft, ...standing } = await progress(ctx, held, run, review);
  const answer = draft ? draftSchema.parse(draft) : null;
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
    view: await loadRunView(ctx, run, { around: around ?? answer?.steps[0] }),
    form,
    draft: answer,
    draftVersion: held.draftVersion,
    draftState: reviewDraft(held, review),
    unsubmittedRevision: unsubmittedRevision(held, review),
    activeMs: held.activeMs,
    guidelineChanged,
    mayAsk: ctx.project.policy.askWhileBlind,
    suggestion: await suggestionOn(ctx, held, run),
  };
}

export const getAssignment = operation(contracts.getAssignment, async (ctx, { run, around }) => {
  const named = run ? await findRun(ctx, run) : undefined;
  const held = await ctx.db.assignment.findFirst({
    where: {
      projectId: ctx.project.id,
      userId: requireUser(ctx).id,
      ...(named ? { runId: named.id } : { state: 'active' }),
    },
    orderBy: { id: 'asc' },
  });
  if (!held) return { assignment: null };
  const row = named ?? (await findRunByKey(ctx, held.runId));
  return { assignment: await assignmentView(ctx, held, row, around) };
});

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
  const nameOf = await runNamer(
    ctx,
    rows.map(({ run }) => run.digest),
  );

  return toPage(rows, input.limit, ({ run, ...held }) => {
    const review = reviews.find(({ runId }) => runId === held.runId);
    const answer = draftSchema.nullable().parse(review?.answer ?? held.draft);
    return {
      run: run.digest,
      sourceId: run.sourceId,
      runName: nameOf(run.digest, run.sourceId),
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
