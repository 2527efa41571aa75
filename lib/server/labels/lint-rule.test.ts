import { ESLint, Linter } from 'eslint';
import { beforeAll, expect, test } from 'vitest';
import { LIVE_LABELS, RUN_LABELS } from './visibility';

async function ruleFor(file: string) {
  return (await new ESLint().calculateConfigForFile(file)).rules['no-restricted-syntax'];
}

let rule: Linter.RuleEntry;
beforeAll(async () => {
  rule = await ruleFor('lib/server/runs/list-runs.ts');
}, 60_000);

const errors = (code: string) =>
  new Linter()
    .verify(code, { rules: { 'no-restricted-syntax': rule } })
    .map(({ message }) => message);

test.each([
  ...['Run', 'Review', 'ReviewVersion', 'Ruling', 'Prediction', 'StepComments'].map(
    (table) => `db.$queryRaw\`SELECT * FROM "${table}"\``,
  ),
  ...['Diagnosis', 'RunTag', 'Sign', 'Mode', 'ModeChoice', 'SampleRun', 'Rerun'].flatMap(
    (table) => [
      `db.$queryRaw\`SELECT 1 FROM "${table}"\``,
      `db.${table.replace(/^./, (first) => first.toLowerCase())}.findMany({ where })`,
    ],
  ),
  'db.mode.upsert({ where, create, update, select: { name: true } })',
  'db.sample.findMany({ include: { runs: { select: { answer: true } } } })',
  'db.run.findMany({ select: { signs: true } })',
  'db.run.findMany({ select: { tags: true } })',
  'db.job.findMany({ where: { kind: "question" } })',
  'db.job.findMany({ where: { kind: "question" }, select: { result: true } })',
  'db.$queryRaw`SELECT result FROM "Job"`',
  'Prisma.sql`${closedRuns(viewer)} r JOIN "Review" v ON TRUE`',
  'Prisma.raw(\'"Ruling"\')',
  'db.$queryRaw`UPDATE "Run" r SET task = v.verdict FROM "Review" v`',
  'db.$queryRaw`UPDATE "Run" SET task = ${task} RETURNING id, "finalStep"`',
  'db.$queryRaw`DELETE FROM "Review" WHERE id = ${id} RETURNING *`',
  'db.$queryRaw`SELECT warning FROM "LiveRun"`',
  'db.$queryRaw`SELECT * FROM "LiveRun"`',
  'ctx.db.review.findMany({ select: { id: true } })',
  'db().ruling.count()',
  'db.stepComments.findMany({ where })',
  'tx.prediction.groupBy({ by: ["step"] })',
  'db.reviewVersion.findFirst()',
  'db.review.update({ where, data })',
  'db.review.update({ where, data, select: { answer: true } })',
  'db.run.findMany({ where })',
  'db.run.findMany({ omit: { task: true } })',
  'db.run.count({ where: { state: "disputed" } })',
  'db.run.groupBy({ by: ["finalClass"] })',
  'db.liveRun.findUnique({ where, include: { run: { select: { digest: true } } } })',
  'db.assignment.findMany({ include: { run: true } })',
  'db.assignment.findMany({ include: { run: { include: { batch: true } } } })',
  'db.assignment.count({ where: { run: { finalStep: 3 } } })',
  'db.user.findMany({ include: { reviews: true } })',
  'db.user.count({ where: { rulings: { some: {} } } })',
  ...Object.keys(RUN_LABELS).map((name) => `db.run.findMany({ select: { ${name}: true } })`),
  ...Object.keys(LIVE_LABELS).map((name) => `db.liveRun.findMany({ select: { ${name}: true } })`),
])('%s is an error', (code) => {
  expect(errors(code)[0]).toMatch(/without the blindness rule/);
});

test.each([
  'db.$queryRaw`SELECT r."finalClass" FROM ${closedRuns(viewer)} r`',
  'db.$queryRaw`UPDATE "Run" SET "extraWanted" = 0 RETURNING id`',
  'db.$executeRaw`DELETE FROM "Review" WHERE id = ${id}`',
  'db.review.create({ data })',
  'db.job.findFirst({ where: { kind }, omit: JOB_LABELS })',
  'db.job.findUnique({ where: { id } })',
  'db.run.updateMany({ where: { id }, data: { referral: null } })',
  'db.run.findMany({ select: { digest: true } })',
  'db.run.findMany({ omit: RUN_LABELS })',
  'db.assignment.findMany({ where: { state: "active" }, include: { run: { omit: RUN_LABELS } } })',
  'db.project.findMany({ include: { _count: { select: { runs: true } } } })',
])('%s is allowed', (code) => {
  expect(errors(code)).toEqual([]);
});

test('only the blindness module is exempt', async () => {
  expect(await ruleFor('lib/server/labels/visibility/rule.ts')).toBeUndefined();
  expect(await ruleFor('lib/server/labels/run-labels.ts')).toEqual(rule);
});
