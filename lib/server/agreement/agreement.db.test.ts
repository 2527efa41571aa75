import { expect, test } from 'vitest';
import type { Answer } from '@/lib/core/labels/answer';
import type { Policy } from '@/lib/core/protocol/policy';
import { decisive, seedMember, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { OPERATOR } from '../platform/context';
import { db } from '../platform/db';
import {
  getAgreement,
  getAgreementBreakdown,
  getAgreementOverview,
  getReviewerAgreement,
  listAgreementPairs,
} from './index';

async function team(policy: Partial<Policy> = {}) {
  const project = await seedProject(policy);
  const a = await seedMember(project, 'annotator');
  const b = await seedMember(project, 'annotator');
  const pair = async (first: Answer, second: Answer) => {
    const run = await seedRun(project);
    await seedReview(project, run, a, first);
    await seedReview(project, run, b, second);
    return run;
  };
  return { project, input: { project: project.slug }, a, b, pair };
}

test('the report counts pairs, states and the optional parts of stored reviews', async () => {
  const { project, input, a, pair } = await team();
  await pair(decisive(3, { processQuality: 2 }), decisive(3, { processQuality: 3 }));
  await pair(decisive(3), decisive(6, { failureClass: 'grader' }));
  await pair(decisive(3), { verdict: 'compound', steps: [3, 8], findings: [] });
  await seedReview(project, await seedRun(project), a, decisive(1));

  expect(await getAgreement(OPERATOR, input)).toMatchObject({
    pairs: 3,
    leftOutPairs: 1,
    agreed: 1,
    awaitingAdjudication: 2,
    awaitingReview: 1,
    step: { exact: { value: 0.5, n: 2 }, within3: { value: 1 } },
    class: { exact: { value: 0.5, n: 2 } },
    compound: { overlap: { value: 0.5 } },
    processQuality: { exact: { value: 0, n: 1 } },
  });
});

test('a run counts only once all its reviews are in, and a late review never does', async () => {
  const { project, input, pair } = await team({ reviewers: 3 });
  const run = await pair(decisive(3), decisive(3));
  expect((await getAgreement(OPERATOR, input)).pairs).toBe(0);
  await seedReview(project, run, await seedMember(project, 'annotator'), decisive(4));
  await seedReview(project, run, await seedMember(project, 'annotator'), decisive(3), {
    kind: 'late',
  });
  expect((await getAgreement(OPERATOR, input)).step.exact).toMatchObject({ value: 1 / 3, n: 3 });
});

test('a lead who annotates sees the same before and after others review a run open to them', async () => {
  const { project, input, a, b, pair } = await team();
  const lead = await seedMember(project, 'lead', 'annotator');
  await pair(decisive(2), decisive(2));
  const open = await seedRun(project);
  const before = await getAgreementOverview(lead, input);
  expect(before.scope).toMatchObject({ hiddenRuns: 1, awaitingReview: 0 });

  await seedReview(project, open, a, decisive(7));
  expect(await getAgreementOverview(lead, input)).toEqual(before);
  await seedReview(project, open, b, decisive(8));
  expect((await getAgreementOverview(lead, input)).summary.pairs).toBe(2);
});

test('the page opens on pairs of people where imported pairs exist too', async () => {
  const { project, input, a, pair } = await team();
  await pair(decisive(2), decisive(2));
  const run = await seedRun(project);
  await seedReview(project, run, 'Who&When', decisive(5));
  await seedReview(project, run, a, decisive(6));

  const { scope, summary } = await getAgreementOverview(OPERATOR, input);
  expect([scope.cohort, summary.step.exact.value]).toEqual(['people', 1]);
  const { rows } = await getAgreementBreakdown(OPERATOR, {
    ...input,
    cohort: 'imported',
    by: 'pair',
  });
  expect(rows.map((row) => row.name)).toEqual([`Who&When and ${a.name}`]);
});

test('the runs behind a figure come in pages, disagreements first', async () => {
  const { input, pair } = await team();
  const agreed = await pair(decisive(2), decisive(2));
  const disputed = await pair(decisive(2), decisive(5));
  const query = { ...input, aspect: 'step', limit: 1 } as const;

  const first = await listAgreementPairs(OPERATOR, query);
  expect(first).toMatchObject({
    total: 2,
    agreeing: 1,
    description: 'All blind pairs · Decisive step',
  });
  expect(first.items).toMatchObject([{ run: disputed.digest, a: { reviewer: null } }]);
  const second = await listAgreementPairs(OPERATOR, { ...query, cursor: first.nextCursor! });
  expect(second).toMatchObject({
    items: [{ run: agreed.digest, a: { answer: 'Step 2' } }],
    nextCursor: null,
  });
});

test('a lead sees each reviewer against final labels, and an adjudicator sees no names', async () => {
  const { project, input, a, b, pair } = await team({ tolerance: 2 });
  await pair(decisive(2), decisive(4));
  const { rows } = await getReviewerAgreement(await seedMember(project, 'lead'), input);
  expect(Object.fromEntries(rows.map((row) => [row.name, row.finalStep.value]))).toEqual({
    [a.name]: 1,
    [b.name]: 0,
  });

  const adjudicator = await seedMember(project, 'adjudicator');
  expect(JSON.stringify(await listAgreementPairs(adjudicator, input))).not.toContain(a.name);
  await expect(getAgreementBreakdown(adjudicator, { ...input, by: 'pair' })).rejects.toThrow(
    /lead role/,
  );
  await expect(
    listAgreementPairs(adjudicator, { ...input, reviewer: `user:${a.id}` }),
  ).rejects.toThrow(/lead role/);
});

test('a lead who may rule is not told which reviewer gave which answer in a dispute', async () => {
  const { project, input, a, b, pair } = await team();
  const lead = await seedMember(project, 'lead', 'adjudicator');
  await pair(decisive(2), decisive(5));
  await pair(decisive(5), decisive(2));
  const { rows } = await getAgreementBreakdown(lead, { ...input, by: 'pair' });

  for (const selection of [
    {},
    { by: 'pair', group: rows[0]!.key },
    { reviewer: `user:${a.id}` },
    { reviewer: `user:${b.id}` },
  ] as const) {
    const { items } = await listAgreementPairs(lead, { ...input, ...selection });
    expect(items).toMatchObject(
      Array(2).fill({ a: { answer: 'Step 2', reviewer: null }, b: { answer: 'Step 5' } }),
    );
  }
});

/** Benchmark A agrees on one pair of two. The third pair agrees, and has no benchmark. */
async function twoBenchmarks(policy: Partial<Policy> = {}) {
  const made = await team(policy);
  for (const [step, data] of [
    [2, { benchmark: 'A', model: 'm', metadata: { level: 1 } }],
    [9, { benchmark: 'A', model: 'm', metadata: { level: [1, 2] } }],
    [2, { model: 'm' }],
  ] as const) {
    const { id } = await made.pair(decisive(2), decisive(step));
    await db().run.update({ where: { id }, data, select: { id: true } });
  }
  return made;
}

const shares = (rows: { name: string; pairs: number; exact: { value: number | null } }[] = []) =>
  rows.map(({ name, pairs, exact }) => [name, pairs, exact.value]);

test('agreement is given by benchmark, model and metadata key, with the pairs behind it', async () => {
  const { input } = await twoBenchmarks();
  const report = await getAgreement(OPERATOR, { ...input, by: ['level'] });
  expect(shares(report.byBenchmark)).toEqual([
    ['A', 2, 0.5],
    ['No value', 1, 1],
  ]);
  expect(report.byModel).toMatchObject([
    { exact: report.step.exact, sameTurn: report.step.sameTurn },
  ]);
  const groups = report.byField[0]?.groups;
  expect(shares(groups)).toEqual([
    ['1', 2, 0.5],
    ['2', 1, 0],
    ['No value', 1, 1],
  ]);

  const byLevel = { ...input, by: 'field', field: 'level' } as const;
  expect((await getAgreementBreakdown(OPERATOR, byLevel)).rows).toEqual(groups);
  expect(
    await listAgreementPairs(OPERATOR, { ...byLevel, aspect: 'step', group: groups?.[0]?.key }),
  ).toMatchObject({ total: 2, agreeing: 1, description: expect.stringContaining('level: 1') });
  await expect(getAgreement(OPERATOR, { ...input, by: ['levle'] })).rejects.toThrow(/"levle"/);
});

test('no group tells of a run that is open to the viewer, or of hidden metadata', async () => {
  const { project, input, a } = await twoBenchmarks({ showReference: false });
  const lead = await seedMember(project, 'lead', 'annotator');
  const open = await seedRun(project, { benchmark: 'B' });
  const before = await getAgreement(lead, input);
  await seedReview(project, open, a, decisive(7));
  expect(await getAgreement(lead, input)).toEqual(before);
  expect(before.byBenchmark.map(({ name }) => name)).toEqual(['A', 'No value']);
  const { rows } = await getAgreementBreakdown(lead, { ...input, by: 'field', field: 'level' });
  expect(shares(rows)).toEqual([['No value', 3, 2 / 3]]);
});
