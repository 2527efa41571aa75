import { expect, test } from 'vitest';
import { decisive, seedMember, seedReview, seedRun } from '@/test/support/seed';
import { seedReviewedRun, seedRuling, seedTeam, storedRun } from '@/test/support/team';
import { getAgreement } from '../agreement';
import type { UserActor } from '../platform/context';
import { claimRun, getQueue, listOwnReviews, submitReview } from '../reviews';
import { drawBatch, getCalibration, listCalibrationRuns, setCalibration } from '.';

/** Claims the next run and marks this step in it. */
async function review(actor: UserActor, project: string, step: number) {
  const { assignment } = await claimRun(actor, { project });
  const run = assignment?.view.run.id ?? 'none';
  const result = await submitReview(actor, { project, run, answer: decisive(step) });
  return { run, mode: assignment?.mode, ...result };
}

test('training comes first, gives feedback, and opens the queue only at the pass mark', async () => {
  const { row, project, lead, annotator } = await seedTeam({ passMark: 0.6 });
  const careful = await seedMember(row, 'annotator');
  const work = await seedRun(row);
  await seedReviewedRun(row, [4]);
  await seedReviewedRun(row, [4]);
  expect(await setCalibration(lead, { project, purpose: 'training', count: 5 })).toEqual({
    changed: 2,
  });

  expect(await review(annotator, project, 4)).toMatchObject({
    mode: 'training',
    feedback: { correct: true },
  });
  expect(await review(annotator, project, 7)).toMatchObject({
    feedback: { correct: false, trusted: { steps: [4] } },
  });
  expect(await claimRun(annotator, { project })).toMatchObject({ empty: { reason: 'not_passed' } });
  expect(await getQueue(annotator, { project })).toMatchObject({ available: 0 });

  await review(careful, project, 4);
  await review(careful, project, 4);
  expect(await review(careful, project, 2)).toMatchObject({ run: work.digest, feedback: null });

  const { annotators } = await getCalibration(lead, { project });
  expect(annotators.find(({ id }) => id === careful.id)?.standing).toBe('passed');
  expect(annotators.find(({ id }) => id === annotator.id)).toMatchObject({
    standing: 'not_passed',
    training: { answered: 2, correct: 1, total: 2 },
  });

  await seedReviewedRun(row, [4]);
  await setCalibration(lead, { project, purpose: 'training', count: 1 });
  await review(annotator, project, 4);
  expect((await review(annotator, project, 2)).run).toBe(work.digest);
});

test('a training answer cannot be changed once the feedback has been seen', async () => {
  const { row, project, lead, annotator } = await seedTeam();
  await seedReviewedRun(row, [4]);
  await setCalibration(lead, { project, purpose: 'training', count: 1 });
  const { run } = await review(annotator, project, 7);
  await expect(submitReview(annotator, { project, run, answer: decisive(4) })).rejects.toThrow(
    'final',
  );
});

test('a hidden check looks like any run, keeps its ruling secret and leaves the final label alone', async () => {
  const { row, project, lead, annotator } = await seedTeam({ checkShare: 1 });
  await seedRun(row);
  const check = await seedReviewedRun(row, [2, 6]);
  await seedRuling(row, check, decisive(6));
  await setCalibration(lead, { project, purpose: 'check', runs: [check.digest] });

  expect(await review(annotator, project, 2)).toMatchObject({
    ...{ run: check.digest, mode: 'review', counted: true, feedback: null },
  });
  expect((await listOwnReviews(annotator, { project })).items).toMatchObject([{ ruling: null }]);
  expect(await storedRun(check)).toMatchObject({ finalStep: 6, reviewsIn: 2 });
  expect((await listCalibrationRuns(lead, { project, purpose: 'check' })).items).toMatchObject([
    { from: 'Ruling', trusted: { steps: [6] }, answered: 1, correct: 0 },
  ]);
});

test('calibration stays out of the agreement figures, also once a run is back in the corpus', async () => {
  const { row, project, lead, annotator } = await seedTeam();
  await seedReviewedRun(row, [3, 3]);
  const run = await seedReviewedRun(row, [4, 4]);
  const figures = async () => {
    const { pairs, step } = await getAgreement(lead, { project });
    return { pairs, exact: step.exact.value };
  };
  await setCalibration(lead, { project, purpose: 'training', runs: [run.digest] });
  await review(annotator, project, 9);
  expect(await figures()).toEqual({ pairs: 1, exact: 1 });

  await setCalibration(lead, { project, purpose: 'corpus', runs: [run.digest] });
  expect(await figures()).toEqual({ pairs: 2, exact: 1 });
  expect((await storedRun(run)).reviews).toHaveLength(3);
});

test('a run in review leaves the queue for calibration and returns to it', async () => {
  const { row, project, lead, annotator } = await seedTeam();
  const run = await seedRun(row);
  await seedReview(row, run, 'Data set', decisive(4), { kind: 'trusted' });
  await claimRun(annotator, { project });
  await setCalibration(lead, { project, purpose: 'training', runs: [run.digest] });
  expect(await review(annotator, project, 4)).toMatchObject({ feedback: { correct: true } });
  expect(await storedRun(run)).toMatchObject({ openSlots: 0, reviewsIn: 0, labelsShown: true });

  await setCalibration(lead, { project, purpose: 'corpus', runs: [run.digest] });
  expect(await storedRun(run)).toMatchObject({ state: 'open', openSlots: 2, trustedLabel: null });
});

test("a batch's run returns from calibration to the batch's number of reviewers", async () => {
  const { row, project, lead } = await seedTeam();
  const run = await seedRun(row);
  await seedReview(row, run, 'Data set', decisive(4), { kind: 'trusted' });
  await drawBatch(lead, { project, name: 'Triple', size: 1, seed: 0, reviewers: 3 });
  await setCalibration(lead, { project, purpose: 'training', runs: [run.digest] });
  await setCalibration(lead, { project, purpose: 'corpus', runs: [run.digest] });
  expect(await storedRun(run)).toMatchObject({ state: 'open', openSlots: 3 });
});

test('a lead who annotates learns which runs have a trusted label only by giving up blindness', async () => {
  const { row, project, blindLead } = await seedTeam();
  const [labelled, bare] = [await seedReviewedRun(row, [4]), await seedRun(row)];
  expect(await getCalibration(blindLead, { project })).toMatchObject({
    counts: { corpus: 0 },
    blindRuns: 2,
  });
  expect((await listCalibrationRuns(blindLead, { project, purpose: 'corpus' })).items).toEqual([]);

  const input = { project, purpose: 'check' as const };
  for (const { digest } of [labelled, bare]) {
    await expect(setCalibration(blindLead, { ...input, runs: [digest] })).rejects.toMatchObject({
      code: 'would_unblind',
    });
  }
  const runs = [labelled.digest, bare.digest];
  expect(await setCalibration(blindLead, { ...input, runs, unblind: true })).toEqual({
    changed: 1,
  });
  expect((await claimRun(blindLead, { project })).assignment).toBeNull();
});

test('answers on a calibration run that never closed are reported apart', async () => {
  const { row, project, lead, annotator } = await seedTeam();
  await seedReview(row, await seedRun(row), 'Who&When', decisive(4), { kind: 'trusted' });
  await setCalibration(lead, { project, purpose: 'training', count: 1 });
  await review(annotator, project, 4);
  expect(await getAgreement(lead, { project })).toMatchObject({
    pairs: 0,
    apart: { calibration: { pairs: 1, step: { exact: { value: 1 } } } },
  });
});
