import { expect, test } from 'vitest';
import { reportSchema } from '@/lib/core/evaluation/report';
import { labelledRun, scoreAnswers, stepLabel } from '@/test/support/scored-runs';
import { plainSteps } from '@/test/support/seed';
import { REPORT_FORMATS } from '../report/files';
import { textReport } from '../report/text';

// The agent speaks at the even steps, so steps 4 and 5 are one turn.
const run = (id: string, alternatives?: number[]) =>
  labelledRun(id, 4, { steps: plainSteps(10), labels: [stepLabel([4], { alternatives })] });
const runs = [run('exact'), run('turn'), run('before'), run('listed', [8]), run('silent', [8])];
const answers = { exact: { step: 4 }, turn: { step: 5 }, before: { step: 3 }, listed: { step: 8 } };

test('the lenient accuracies count the same runs as the exact one', async () => {
  expect(await scoreAnswers(runs, answers)).toMatchObject({
    exact: { value: 0.2, n: 5 },
    sameTurn: { value: 0.4, n: 5 },
    withAlternatives: { value: 0.4, n: 5 },
    report: { data: { withAlternatives: 2 } },
  });
});

test('reviews that agree pool their alternatives, and other alternatives are other data', async () => {
  const labels = [stepLabel([4]), stepLabel([4], { annotator: 'b', alternatives: [8] })];
  const pooled = await scoreAnswers([labelledRun('listed', 4, { labels })], answers);
  const without = await scoreAnswers([labelledRun('listed', 4)], answers);
  expect([pooled.withAlternatives.value, without.withAlternatives.value]).toEqual([1, 0]);
  expect(pooled.report.data.digest).not.toBe(without.report.data.digest);
});

test('every form of the report has both', async () => {
  const { report } = await scoreAnswers(runs, answers);
  const files = await Promise.all(Object.values(REPORT_FORMATS).map((render) => render(report)));
  for (const text of [textReport(report), ...files]) {
    expect(text).toMatch(/Same turn|"sameTurn"/);
    expect(text).toMatch(/With alternatives|"withAlternatives"/);
  }
}, 60_000);

test('a stored report without them opens, and says why they are undefined', async () => {
  const { report } = await scoreAnswers(runs, answers);
  const stored = JSON.stringify(report, (key, value) =>
    ['sameTurn', 'withAlternatives', 'labelNoise'].includes(key) ? undefined : value,
  );
  expect(reportSchema.parse(JSON.parse(stored)).methods.given).toMatchObject({
    exact: { value: 0.2 },
    sameTurn: { value: null, reason: expect.stringMatching(/earlier version/) },
  });
});
