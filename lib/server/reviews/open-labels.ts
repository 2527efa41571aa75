// A person's label made on a run's page, with other labels in view. It is never a blind review,
// though a random sample keeps its own copy of one that was made while the run was hidden.
import * as contracts from '@/lib/core/api/open-labels';
import { diagnosisSchema } from '@/lib/core/diagnosis/diagnosis';
import { Refusal } from '@/lib/core/errors';
import { answerSchema, type Draft } from '@/lib/core/labels/answer';
import { emptyDraft } from '@/lib/core/labels/edit-draft';
import { labelSchema } from '@/lib/core/labels/label';
import { asOpenDraft } from '@/lib/core/labels/open-draft';
import { reviewerKey } from '@/lib/core/protocol/reviewer-key';
import { answerHiddenRun } from '../insights/sample-labels';
import { helpedSql } from '../labels/assistance';
import { findRun, lockRun } from '../labels/find-run';
import { reviewColumns, settleRuns } from '../labels/settle-runs';
import {
  diagnosesOf,
  inHiddenSampleSql,
  labelsOn,
  openedRuns,
  openedSql,
  openLabelsOf,
  runIn,
  runMeets,
  type RunRow,
} from '../labels/visibility';
import { requireUser, type ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';
import { readDraft, submitDraft, writeDraft, type DraftPlace } from '../platform/drafts';
import { operation } from '../platform/operation';
import { completeAnswer, formRules } from './complete-answer';

async function ownLabel(ctx: ProjectContext, run: RunRow): Promise<Row.Review | undefined> {
  const labels = await labelsOn(ctx.db, openLabelsOf(ctx), [run.id]);
  return labels.find(({ userId }) => userId === ctx.userId);
}

function draftPlace(run: RunRow, own: Row.Review | undefined): DraftPlace<Draft> {
  const start = own ? asOpenDraft(answerSchema.parse(own.answer)) : emptyDraft();
  return { subject: `open-label:${run.digest}`, runId: run.id, start };
}

export const getRunDiagnoses = operation(contracts.getRunDiagnoses, async (ctx, input) => {
  const { db } = ctx;
  const run = await findRun(ctx, input.run);
  const diagnoses = await labelsOn(db, diagnosesOf(ctx), [run.id]);
  const labels = await db.$queryRaw<(Row.Review & { name: string })[]>`
    SELECT v.*, u.name FROM ${openLabelsOf(ctx)} v JOIN "User" u ON u.id = v."userId"
    WHERE v."runId" = ${run.id} ORDER BY v."submittedAt" DESC, v.id DESC`;
  const opened = await runIn(db, openedRuns(ctx), run.id);
  const final = labelSchema.nullish().parse(opened?.finalLabel);
  const place = draftPlace(run, await ownLabel(ctx, run));
  return {
    diagnoses: diagnoses.map(({ label }) => diagnosisSchema.parse(label)),
    openLabels: labels.map(({ name, userId, assisted, answer }, index) => ({
      by: name,
      isYours: userId === ctx.userId,
      assisted,
      isFinal: index === 0 && final?.open === true && opened?.state === 'unqueued',
      answer: answerSchema.parse(answer),
    })),
    form: await formRules(ctx),
    draft: { ...(await readDraft(ctx, place)), start: place.start },
  };
});

/** It goes by what the person could see, since a caller's word for it cannot be checked. */
async function isAssisted(ctx: ProjectContext, run: RunRow): Promise<boolean> {
  const diagnoses = await labelsOn(ctx.db, diagnosesOf(ctx), [run.id]);
  if (diagnoses.some(({ failed }) => !failed)) return true;
  return runMeets(ctx.db, run.id, helpedSql(requireUser(ctx).id));
}

export const saveOpenLabel = operation(contracts.saveOpenLabel, async (ctx, input) => {
  const { db, project } = ctx;
  const userId = requireUser(ctx).id;
  const { guidelineVersion, taxonomy } = await formRules(ctx);
  const run = await lockRun(ctx, input.run);
  const isSampled = await runMeets(db, run.id, inHiddenSampleSql(ctx));
  if (!isSampled && !(await runMeets(db, run.id, openedSql(ctx)))) {
    throw new Refusal('conflict', "Open this run's labels first. Until then you are blind to it.");
  }
  // Like a ruling, it may take over an answer that has no class or remedy.
  const answer = await completeAnswer(db, run, input.answer, { taxonomy, as: 'ruling' });
  answer.findings = answer.findings.map((finding) => ({ ...finding, credit: undefined }));
  await submitDraft(ctx, draftPlace(run, await ownLabel(ctx, run)), input);
  // This is asked while a sampled run's diagnoses are still hidden.
  const helped = await isAssisted(ctx, run);
  if (isSampled) await answerHiddenRun(ctx, run.id, answer);

  const own = await ownLabel(ctx, run);
  const assisted = own?.assisted || helped;
  const now = new Date();
  const data = { ...reviewColumns(answer), guidelineVersion, assisted, submittedAt: now };
  if (own) {
    await db.review.updateMany({
      where: { id: own.id },
      data: { ...data, version: { increment: 1 } },
    });
  } else {
    await db.review.createMany({
      data: {
        ...{ ...data, projectId: project.id, runId: run.id, userId, lockedAt: now },
        // A key of its own leaves room for the same person's blind review.
        ...{ reviewerKey: `open:${reviewerKey({ userId })}`, origin: 'person', kind: 'open' },
      },
    });
  }
  // Their label stays in their sight if the run is later queued for blind reviews.
  await db.exposure.createMany({ data: { runId: run.id, userId }, skipDuplicates: true });
  await settleRuns(db, project, [run.id], { locked: true });
  await ctx.audit({ runId: run.id });
  return { assisted };
});

export const withdrawOpenLabel = operation(contracts.withdrawOpenLabel, async (ctx, input) => {
  const run = await lockRun(ctx, input.run);
  const where = { runId: run.id, userId: requireUser(ctx).id, kind: 'open' } as const;
  const { count } = await ctx.db.review.deleteMany({ where });
  if (!count) throw new Refusal('not_found', 'You have no open label on this run.');
  await settleRuns(ctx.db, ctx.project, [run.id], { locked: true });
  await ctx.audit({ runId: run.id });
  return { ok: true as const };
});

export const saveOpenLabelDraft = operation(contracts.saveOpenLabelDraft, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  await ctx.audit({ runId: run.id });
  return writeDraft(ctx, draftPlace(run, await ownLabel(ctx, run)), input);
});
