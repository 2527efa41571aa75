import { expect, test } from 'vitest';
import type { RunFilter } from '@/lib/core/api/run-table';
import type { Answer } from '@/lib/core/labels/answer';
import { decisive, seedMember, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { listRuns } from '../runs';
import { OPERATOR, type Actor, type Project } from '../platform/context';
import { db, json } from '../platform/db';
import { updatePolicy } from '../projects';
import { claimRun, skipRun } from '../reviews';
import { submitRuling } from '../rulings';
import { getDashboard } from '.';

const DAY = 86_400_000;
const dashboard = (project: Project, actor: Actor = OPERATOR, filter = {}) =>
  getDashboard(actor, { project: project.slug, ...filter });
const behind = async (project: Project, filter: RunFilter, actor: Actor = OPERATOR) =>
  (await listRuns(actor, { project: project.slug, ...filter })).total;
const obstacles = async (project: Project) =>
  (await dashboard(project)).obstacles.map(({ kind }) => kind);

test("progress, pace and backlog count members' work and not imports", async () => {
  const project = await seedProject();
  const a = await seedMember(project, 'annotator');
  await seedMember(project, 'annotator');
  for (const [step, daysAgo, activeMs] of [
    [3, 10, 30_000],
    [4, 2, 60_000],
    [3, 0, 200_000],
  ] as const) {
    const run = await seedRun(project);
    await seedReview(project, run, 'Who&When', decisive(3));
    await seedReview(project, run, a, decisive(step), {
      activeMs,
      submittedAt: new Date(Date.now() - daysAgo * DAY),
    });
  }
  for (let i = 0; i < 3; i++) await seedRun(project);

  const result = await dashboard(project);
  expect(result).toMatchObject({
    states: { agreed: 2, disputed: 1, open: 3 },
    medianSeconds: { value: 60, n: 3 },
    annotators: [{ name: a.name, reviews: 3, recent: 2, medianSeconds: { value: 60, n: 3 } }],
    backlog: { oldestDays: 0, reasons: [{ reason: 'step', count: 1 }] },
    forecast: {
      reviews: { left: 6, perDay: 2 / 7, status: 'moving', range: { days: 7 } },
      rulings: { left: 2, status: 'blocked' },
    },
  });
  for (const { day, reviews } of result.throughput.slice(-4)) {
    expect(await behind(project, { reviewedOn: day })).toBe(reviews);
  }
  expect(await behind(project, { reviewer: a.id })).toBe(3);
  expect(await behind(project, { reviewer: a.id, review: 'recent' })).toBe(2);
  expect(await behind(project, { review: 'timed' })).toBe(3);
  expect(await behind(project, { reason: 'step' })).toBe(1);
  expect(await behind(project, { reason: 'class' })).toBe(0);
  expect(result.throughput.filter((day) => day.reviews === 1)).toHaveLength(3);
  expect((await dashboard(project, await seedMember(project, 'adjudicator'))).annotators).toEqual(
    [],
  );
});

test('the corpus is described by benchmark and model, without controls', async () => {
  const project = await seedProject({ reviewers: 1 });
  const label = async (benchmark: string, model: string, answer: Answer) => {
    const run = await seedRun(project, { benchmark, model });
    await seedReview(project, run, 'Data set', answer);
    return run;
  };
  await label('retail', 'small', decisive(1));
  await label('retail', 'large', decisive(10, { failureClass: 'grader' }));
  await label('airline', 'large', decisive(5));
  const { id } = await label('airline', 'large', {
    verdict: 'no_failure',
    steps: [],
    findings: [],
  });
  await db().run.update({ where: { id }, data: { purpose: 'control' } });

  expect((await dashboard(project)).corpus.chosen).toMatchObject({
    labels: 3,
    positions: [1, 0, 0, 0, 1, 0, 0, 0, 0, 1],
    firstHalf: { value: 2 / 3 },
    compoundRate: { value: 0, n: 3 },
    classes: [
      { name: 'Planning', count: 2 },
      { name: 'Grader', count: 1 },
    ],
  });
  const totals: [RunFilter, number][] = [
    [{ label: 'any' }, 4],
    [{ label: 'corpus' }, 3],
    [{ label: 'early' }, 2],
    [{ label: 'failure', class: 'planning' }, 2],
    [{ label: 'decisive', position: '0' }, 1],
    [{ label: 'decisive', position: '1' }, 0],
    [{ label: 'compound' }, 0],
    [{ label: 'unclassed' }, 0],
    [{ unstated: 'model' }, 0],
  ];
  for (const [filter, total] of totals) expect(await behind(project, filter)).toBe(total);
  expect((await dashboard(project, OPERATOR, { benchmark: 'airline' })).corpus).toMatchObject({
    chosen: { labels: 1 },
    benchmarks: [
      { name: 'retail', labels: 2 },
      { name: 'airline', labels: 1 },
    ],
    models: [{ name: 'large', labels: 1 }],
  });
});

test('a lead who annotates cannot tell from it that someone reviewed a run open to them', async () => {
  const project = await seedProject();
  const lead = await seedMember(project, 'lead', 'annotator');
  const other = await seedMember(project, 'annotator');
  const run = await seedRun(project);
  const before = await dashboard(project, lead);
  await seedReview(project, run, other, decisive(3), { activeMs: 5000, assisted: true });
  expect(await dashboard(project, lead)).toEqual(before);
  expect(before).toMatchObject({ hiddenRuns: 1, forecast: { reviews: { left: 2 } } });
  for (const filter of [
    { reviewer: other.id },
    { review: 'timed' },
    { reviewedOn: before.throughput.at(-1)!.day },
  ] as const) {
    expect([await behind(project, filter, lead), await behind(project, filter)]).toEqual([0, 1]);
  }
});

test("a day's rulings open their runs, and only a lead opens an annotator's", async () => {
  const project = await seedProject();
  const [judge, a] = [
    await seedMember(project, 'adjudicator'),
    await seedMember(project, 'annotator'),
  ];
  const run = await seedRun(project);
  await seedReview(project, run, a, decisive(3));
  await seedReview(project, run, 'Who&When', decisive(4));
  await submitRuling(judge, {
    project: project.slug,
    run: run.digest,
    answer: decisive(3),
    rationale: 'Earlier.',
  });
  const { day } = (await dashboard(project)).throughput.find(({ rulings }) => rulings === 1)!;
  expect(await behind(project, { ruledOn: day }, judge)).toBe(1);
  expect(await behind(project, { ruledOn: '2020-01-01' }, judge)).toBe(0);
  await expect(behind(project, { reviewer: a.id }, judge)).rejects.toThrow(/lead role/);
});

test('too few annotators, and runs that nobody left may review, are explained', async () => {
  const project = await seedProject();
  await seedMember(project, 'adjudicator');
  const run = await seedRun(project);
  await seedReview(project, run, await seedMember(project, 'annotator'), decisive(3));
  expect(await obstacles(project)).toEqual(['too_few_annotators', 'no_reviewer_left']);

  const second = await seedMember(project, 'annotator', 'lead');
  expect(await obstacles(project)).toEqual([]);
  await db().exposure.create({ data: { runId: run.id, userId: second.id } });
  expect(await obstacles(project)).toEqual(['no_reviewer_left']);
});

test('a run that too many people have skipped is explained', async () => {
  const project = await seedProject();
  await seedMember(project, 'adjudicator');
  await seedMember(project, 'annotator');
  const annotator = await seedMember(project, 'annotator');
  const run = await seedRun(project);
  await claimRun(annotator, { project: project.slug });
  expect(await obstacles(project)).toEqual([]);
  await skipRun(annotator, { project: project.slug, run: run.digest });
  expect(await obstacles(project)).toEqual(['no_reviewer_left']);
});

test('a dispute on which nobody may rule is explained until consensus is allowed', async () => {
  const project = await seedProject();
  const run = await seedRun(project);
  await seedReview(
    project,
    run,
    await seedMember(project, 'annotator', 'adjudicator'),
    decisive(3),
  );
  await seedReview(project, run, await seedMember(project, 'annotator'), decisive(4));
  expect((await dashboard(project)).obstacles).toEqual([
    { kind: 'no_ruler_left', message: expect.stringContaining('every adjudicator reviewed') },
  ]);
  await updatePolicy(OPERATOR, { project: project.slug, policy: { consensus: true } });
  expect(await obstacles(project)).toEqual([]);
});

test('assisted and blind reviews of one period are compared on time and on the suggested step', async () => {
  const project = await seedProject({ assistShare: 0.5 });
  const helped = await seedMember(project, 'annotator');
  const blind = await seedMember(project, 'annotator');
  expect((await dashboard(project)).arms).toBeNull();

  const earlier = await seedRun(project);
  for (const member of [helped, blind]) {
    await seedReview(project, earlier, member, decisive(1), {
      activeMs: 900_000,
      submittedAt: new Date(0),
    });
  }
  for (const [suggested, own, other] of [
    [3, 3, 3],
    [5, 5, 6],
    [2, 7, 7],
    [null, 1, 1],
  ] as const) {
    const run = await seedRun(project);
    const suggestion = json({ steps: suggested ? [suggested] : [] });
    await db().assignment.create({
      data: {
        projectId: project.id,
        runId: run.id,
        userId: helped.id,
        state: 'submitted',
        leaseUntil: new Date(),
        suggestion,
      },
    });
    await seedReview(project, run, helped, decisive(own), { assisted: true, activeMs: 20_000 });
    await seedReview(project, run, blind, decisive(other), { activeMs: 50_000 });
  }
  expect((await dashboard(project)).arms).toMatchObject({
    assisted: { reviews: 4, medianSeconds: { value: 20 }, suggestedStep: { value: 2 / 3, n: 3 } },
    blind: { reviews: 4, medianSeconds: { value: 50 }, suggestedStep: { value: 1 / 3, n: 3 } },
  });
  for (const review of ['assisted', 'blind'] as const) {
    expect(await behind(project, { review })).toBe(4);
  }
});
