import { expect, test } from 'vitest';
import {
  decisive,
  plainSteps,
  seedMember,
  seedProject,
  seedReview,
  seedRun,
} from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { lockRuns } from '../labels/find-run';
import { OPERATOR } from '../platform/context';
import { db, transaction } from '../platform/db';
import { stepFacts } from '../steps/turns-and-errors';
import { getAgreement, listAgreementPairs } from '.';

test('same turn is right whether or not the runs have their turns stored', async () => {
  const project = await seedProject();
  const scope = { project: project.slug };
  // The agent speaks at the even steps, so 4 and 5 are one turn, and 3 and 4 are not.
  for (const other of [3, 4, 5, 9]) {
    const run = await seedRun(project);
    await seedReview(project, run, 'One', decisive(4, { alternatives: [9] }));
    await seedReview(project, run, 'Two', decisive(other));
  }
  for (const data of [{ factsVersion: 0, turnStarts: [] }, stepFacts(plainSteps(10))]) {
    await db().run.updateMany({ where: { projectId: project.id }, data });
    expect((await getAgreement(OPERATOR, scope)).step).toMatchObject({
      exact: { value: 0.25, n: 4 },
      sameTurn: { value: 0.5, n: 4 },
      withAlternatives: { value: 0.5, n: 4 },
    });
  }
  const list = await listAgreementPairs(OPERATOR, {
    ...scope,
    aspect: 'step',
    lenient: 'sameTurn',
  });
  expect(list).toMatchObject({ total: 4, agreeing: 2 });
});

test('turns that agreement works out are stored, unless the run is locked', async () => {
  const { project, run, scope, row } = await smallCampaign();
  await seedReview(project, run, 'One', decisive(4));
  await seedReview(project, run, 'Two', decisive(5));
  await db().run.update({ where: { id: run.id }, data: { factsVersion: 0, turnStarts: [] } });
  await transaction(async (tx) => {
    await lockRuns(tx, [run.id]);
    expect((await getAgreement(OPERATOR, scope)).step.sameTurn.value).toBe(1);
  });
  expect(await row()).toMatchObject({ factsVersion: 0 });
  await getAgreement(await seedMember(project, 'lead'), scope);
  expect(await row()).toMatchObject(stepFacts(plainSteps(10)));
});

test('an agreed label has both reviews’ alternatives', async () => {
  const { a, b, review, row } = await smallCampaign({ tolerance: 1 });
  await review(a, decisive(4, { alternatives: [8, 2, 8] }));
  await review(b, decisive(5, { alternatives: [4, 9] }));
  expect((await row()).finalLabel).toMatchObject({ steps: [4], alternatives: [2, 8, 9] });
});

test('alternatives do not settle a dispute', async () => {
  const { a, b, review, row } = await smallCampaign();
  await review(a, decisive(4, { alternatives: [6] }));
  await review(b, decisive(6, { alternatives: [4] }));
  expect((await row()).state).toBe('disputed');
});
