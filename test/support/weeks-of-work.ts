import { db } from '@/lib/server/platform/db';
import { reopenRun, submitRuling } from '@/lib/server/rulings';
import { decisive, plainSteps, seedMember, seedProject, seedReview, seedRun } from './seed';

/** A Wednesday, at which the work below is looked at. */
export const WEEKS_END = Date.parse('2026-01-07T12:00Z');

/** When both annotators reviewed how many runs, and on how many of those they differed. */
const PAIRS = [
  ['2025-12-08T23:59:59.999Z', 2, 1], // The day before the last 30.
  ['2025-12-09T00:00Z', 2, 1],
  ['2025-12-15T10:00Z', 2, 1],
  ['2025-12-17T10:00Z', 2, 0],
  ['2025-12-21T23:59:59.999Z', 1, 0], // A Sunday's last moment, and a Monday's first.
  ['2025-12-22T00:00Z', 1, 1],
  ['2025-12-31T12:00Z', 1, 0], // Exactly seven days before the end.
  ['2025-12-31T23:59:59.999Z', 1, 0],
  ['2026-01-01T00:00Z', 1, 0],
  ['2026-01-02T14:00Z', 4, 1], // The pace rises, and a weekend follows.
  ['2026-01-05T14:00Z', 5, 1],
  ['2026-01-06T14:00Z', 5, 1],
] as const;

/** The last of these is reopened. */
const RULINGS = [
  '2025-12-10T10:00Z',
  '2025-12-31T23:59:59.999Z',
  '2026-01-01T00:00Z',
  '2026-01-06T14:00Z',
  '2026-01-06T15:00Z',
];

/** A month of work over the turn of a year, with 30 runs still to review. */
export async function seedWeeksOfWork() {
  const project = await seedProject();
  const a = await seedMember(project, 'annotator');
  const b = await seedMember(project, 'annotator');
  const judge = await seedMember(project, 'adjudicator', 'lead');
  const newRun = () => seedRun(project, { steps: plainSteps(4) });
  type Review = [by: typeof a | string, time: string, step?: number];
  async function reviewed(...reviews: Review[]) {
    const run = await newRun();
    for (const [by, time, step = 2] of reviews) {
      await seedReview(project, run, by, decisive(step), { submittedAt: new Date(time) });
    }
    return run;
  }

  const disputes = [];
  for (const [time, runs, differing] of PAIRS) {
    for (let at = 0; at < runs; at++) {
      const run = await reviewed([a, time], [b, time, at < differing ? 4 : 2]);
      if (at < differing) disputes.push(run);
    }
  }
  await reviewed([a, '2026-01-02T14:00Z'], [b, '2026-01-05T10:00Z']);
  const imported = '2026-01-06T09:00Z';
  await reviewed([a, '2025-12-17T10:00Z'], ['Data set', imported]);
  for (let at = 0; at < 10; at++) await reviewed(['Data set', imported], ['Other set', imported]);
  for (let at = 0; at < 30; at++) await newRun();

  for (const [at, time] of RULINGS.entries()) {
    const { id, digest } = disputes[at]!;
    const target = { project: project.slug, run: digest };
    await submitRuling(judge, { ...target, answer: decisive(2), rationale: 'It is earlier.' });
    await db().ruling.updateMany({ where: { runId: id }, data: { createdAt: new Date(time) } });
    if (time === RULINGS.at(-1)) await reopenRun(judge, target);
  }
  return project;
}
