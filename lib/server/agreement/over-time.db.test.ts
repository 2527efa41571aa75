import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { decisive, seedMember, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { seedWeeksOfWork, WEEKS_END } from '@/test/support/weeks-of-work';
import { getAgreementBreakdown, getDashboard } from '.';
import { OPERATOR } from '../platform/context';
import { databaseUrl, db, disconnect } from '../platform/db';
import { claimRun, submitReview } from '../reviews';
import { reopenRun, submitRuling } from '../rulings';
import { listRuns } from '../runs';

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000);

describe.each(['Pacific/Kiritimati', 'America/Los_Angeles'])('a month of work in %s', (zone) => {
  let project = '';
  beforeAll(async () => {
    vi.stubEnv('TZ', zone);
    const name = new URL(databaseUrl()).pathname.slice(1);
    await db().$executeRawUnsafe(`ALTER DATABASE "${name}" SET timezone = '${zone}'`);
    await disconnect();
    project = (await seedWeeksOfWork()).slug;
    vi.useFakeTimers({ toFake: ['Date'], now: WEEKS_END });
    expect(new Date().getHours()).not.toBe(12);
  }, 120_000);
  afterAll(() => {
    vi.useRealTimers();
    vi.unstubAllEnvs();
  });

  it("counts members' work on each of 30 days in UTC, and opens the runs behind a day", async () => {
    const { throughput } = await getDashboard(OPERATOR, { project });
    expect([throughput.length, throughput[0]!.day, throughput[29]!.day]).toEqual([
      30,
      '2025-12-09',
      '2026-01-07',
    ]);
    const worked = throughput.filter(({ reviews, rulings }) => reviews + rulings > 0);
    expect(worked.map(({ day, reviews, rulings }) => [day, reviews, rulings])).toEqual([
      ['2025-12-09', 4, 0],
      ['2025-12-10', 0, 1],
      ['2025-12-15', 4, 0],
      ['2025-12-17', 5, 0],
      ['2025-12-21', 2, 0],
      ['2025-12-22', 2, 0],
      ['2025-12-31', 4, 1],
      ['2026-01-01', 2, 1],
      ['2026-01-02', 9, 0],
      ['2026-01-05', 11, 0],
      ['2026-01-06', 10, 1],
    ]);
    for (const [filter, runs] of [
      [{ reviewedOn: '2025-12-31' }, 2],
      [{ reviewedOn: '2026-01-01' }, 1],
      [{ ruledOn: '2025-12-31' }, 1],
      [{ ruledOn: '2026-01-06' }, 1],
      [{ review: 'recent' }, 17],
    ] as const) {
      expect((await listRuns(OPERATOR, { project, ...filter })).total).toBe(runs);
    }
  });

  it('forecasts from the last seven days, and from the disputes that members have had', async () => {
    const { forecast, annotators } = await getDashboard(OPERATOR, { project });
    // The last seven spans of 24 hours hold 10, 10, 1, 0, 9, 0 and 4 reviews. So 60 take 12.35 days,
    // and the pace is 4.857 ± 2.447 × √(22.14 / 7), which gives 6.52 to 118.8 days.
    expect(forecast.reviews).toEqual({
      left: 60,
      perDay: 34 / 7,
      status: 'moving',
      finish: '2026-01-19',
      range: { earliest: '2026-01-14', latest: '2026-05-06', days: 7 },
    });
    expect(annotators.map(({ recent }) => recent)).toEqual([17, 17]);
    // Three disputes wait, and 7 in 29 of the 30 open runs make 7 more. They take 23.3 days.
    expect(forecast.rulings).toMatchObject({ left: 10, perDay: 3 / 7, finish: '2026-01-30' });
  });

  async function breakdown(by: 'day' | 'week') {
    const { rows } = await getAgreementBreakdown(OPERATOR, { project, by, cohort: 'blind' });
    return rows.map(({ name, pairs, exact }) => [name, pairs, exact.value]);
  }

  it("puts a pair on the day of its later review, never on an import's", async () => {
    expect(await breakdown('day')).toEqual([
      ['2025-12-08', 2, 1 / 2],
      ['2025-12-09', 2, 1 / 2],
      ['2025-12-15', 2, 1 / 2],
      ['2025-12-17', 3, 1],
      ['2025-12-21', 1, 1],
      ['2025-12-22', 1, 0],
      ['2025-12-31', 2, 1],
      ['2026-01-01', 1, 1],
      ['2026-01-02', 4, 3 / 4],
      ['2026-01-05', 6, 5 / 6],
      ['2026-01-06', 5, 4 / 5],
      ['No date', 10, 1],
    ]);
  });

  it('starts weeks on Monday, and keeps whole the one in which the year turns', async () => {
    expect(await breakdown('week')).toEqual([
      ['2025-12-08', 4, 2 / 4],
      ['2025-12-15', 6, 5 / 6],
      ['2025-12-22', 1, 0],
      ['2025-12-29', 7, 6 / 7],
      ['2026-01-05', 11, 9 / 11],
      ['No date', 10, 1],
    ]);
  });
});

it('counts a revised review once, on the day that it was first submitted', async () => {
  const project = await seedProject();
  const annotator = await seedMember(project, 'annotator');
  const run = await seedRun(project);
  const target = { project: project.slug, run: run.digest };
  await claimRun(annotator, { project: project.slug });
  await submitReview(annotator, { ...target, answer: decisive(2) });
  const submittedAt = daysAgo(10);
  await db().review.updateMany({ where: { runId: run.id }, data: { submittedAt } });
  expect((await submitReview(annotator, { ...target, answer: decisive(4) })).version).toBe(2);

  const { throughput, forecast } = await getDashboard(OPERATOR, { project: project.slug });
  expect(throughput.filter(({ reviews }) => reviews > 0)).toMatchObject([
    { day: submittedAt.toISOString().slice(0, 10), reviews: 1 },
  ]);
  expect(forecast.reviews.perDay).toBe(0);
});

it('has a reopened run wait from its reopening', async () => {
  const project = await seedProject();
  const judge = await seedMember(project, 'adjudicator', 'lead');
  const run = await seedRun(project);
  await seedReview(project, run, 'One', decisive(2));
  await seedReview(project, run, 'Other', decisive(4));
  const waited = async () =>
    (await getDashboard(OPERATOR, { project: project.slug })).backlog.oldestDays;
  const then = daysAgo(20.5);
  await db().run.updateMany({ where: { id: run.id }, data: { closedAt: then, disputedAt: then } });
  await seedReview(project, run, 'Third', decisive(4), { kind: 'extra' });
  expect(await waited()).toBe(20);

  const target = { project: project.slug, run: run.digest };
  await submitRuling(judge, { ...target, answer: decisive(2), rationale: 'It is earlier.' });
  expect(await waited()).toBeNull();
  await reopenRun(judge, target);
  expect(await waited()).toBe(0);
});
