import { expect, test } from 'vitest';
import { decisive, seedMember } from '@/test/support/seed';
import { seedReviewedRun, seedTeam } from '@/test/support/team';
import type { UserActor } from '../platform/context';
import { claimRun, getAssignment, submitReview } from '../reviews';
import { getTraining, setCalibration } from '.';

async function answer(actor: UserActor, project: string, step: number) {
  const run = (await claimRun(actor, { project })).assignment!.view.run.id;
  await submitReview(actor, { project, run, answer: decisive(step) });
  return run;
}

test('a trainee sees their own progress and the pass mark, and nothing of hidden checks', async () => {
  const { row, project, lead, annotator } = await seedTeam({ passMark: 0.5, checkShare: 1 });
  for (const purpose of ['training', 'training', 'check'] as const) {
    const runs = [(await seedReviewedRun(row, [4])).digest];
    await setCalibration(lead, { project, purpose, runs });
  }
  await seedReviewedRun(row, []);

  expect((await claimRun(annotator, { project })).assignment?.feedback).toBeNull();
  const missed = await answer(annotator, project, 7);
  expect(await getTraining(annotator, { project })).toMatchObject({
    ...{ answered: 1, correct: 0, total: 2, passMark: 0.5, standing: 'training' },
  });
  const matched = await answer(annotator, project, 4);
  const check = await answer(annotator, project, 4);
  const feedback = async (run: string) =>
    (await getAssignment(annotator, { project, run })).assignment?.feedback;
  expect(await feedback(missed)).toMatchObject({ correct: false, trusted: { steps: [4] } });
  expect(await feedback(check)).toBeNull();
  expect(await getTraining(annotator, { project })).toMatchObject({
    standing: 'passed',
    items: [
      { run: missed, correct: false },
      { run: matched, correct: true },
    ],
  });
  const newcomer = await seedMember(row, 'annotator');
  expect(await getTraining(newcomer, { project })).toMatchObject({ total: 2, items: [] });
});
