import { describe, expect, it } from 'vitest';
import { reportSchema, type Slice } from '@/lib/core/evaluation/report';
import { reportTables } from '@/lib/core/evaluation/tables';
import { holm } from '@/lib/core/stats/paired-test';
import { evaluateRuns, labelledRun, stepLabel, textStep } from '@/test/support/scored-runs';
import { plainSteps } from '@/test/support/seed';
import { ERROR_RESULTS } from '../methods/heuristics';
import { REPORT_FORMATS } from '../report/files';
import { textReport } from '../report/text';

const answering = (steps: Record<string, number>) =>
  new Map(Object.entries(steps).map(([id, step]) => [id, { step, confidence: 1 }]));
const figures = (slices: Slice[] = []) =>
  slices.map(({ name, exact, sameTurn }) => [name, exact.n, exact.value, sameTurn.value]);

describe('breakdowns', () => {
  // The agent speaks at the even steps, so steps 4 and 5 are one turn.
  const steps = plainSteps(10);
  const pair = (second: number) => [stepLabel([4]), stepLabel([second], { annotator: 'b' })];
  const odd = '"><b>%{';
  const runs = [
    labelledRun('a', 4, {
      steps,
      benchmark: 'web',
      model: 'm',
      metadata: { level: 0 },
      labels: pair(4),
    }),
    labelledRun('b', 4, { steps, benchmark: 'web', metadata: { level: 0, env: { os: 'mac' } } }),
    labelledRun('c', 4, { steps, metadata: { level: null, [odd]: 1 } }),
    labelledRun('disputed', 4, { steps, benchmark: 'web', labels: pair(5) }),
  ];
  const predictions = { given: answering({ a: 4, b: 5, c: 9 }) };
  const score = async (...by: string[]) =>
    (await evaluateRuns(runs, [], { predictions, by })).report;

  it('put the runs that lack a field in a group of their own', async () => {
    const { byBenchmark, byModel, byField } = (await score('level', 'env.os')).methods.given!;
    const lacking = ['(not given)', 1, 0, 0];
    expect(figures(byBenchmark)).toEqual([['web', 2, 0.5, 1], lacking]);
    expect(figures(byField.level)).toEqual([['0', 2, 0.5, 1], lacking]);
    expect(figures(byModel)).toEqual([
      ['m', 1, 1, 1],
      ['(not given)', 2, 0, 0.5],
    ]);
    expect(figures(byField['env.os'])[0]).toEqual(['mac', 1, 0, 1]);
  });

  it("give people's agreement in a group, with its disputed runs", async () => {
    const report = await score('benchmark');
    expect(figures(report.humanAgreement.byBenchmark)).toEqual([['web', 2, 0.5, 1]]);
    expect(textReport(report, false, ['benchmark'])).toMatch(/web +two annotators +2 +50\.0%/);
    expect(textReport(report)).not.toContain('By benchmark');
  });

  it('refuse an unknown field, and list the fields', async () => {
    await expect(score('constructor')).rejects.toThrow(
      /"constructor".*benchmark, .*metadata\.env\.os, metadata\.level, model/,
    );
  });

  it("keep a field's name as text", async () => {
    const report = await score(odd);
    expect(await REPORT_FORMATS.html(report)).not.toContain('<b>');
    expect(await REPORT_FORMATS.tex(report)).not.toContain('%{');
  });

  it('are missing from an early report, which still opens', async () => {
    const later = /^(byBenchmark|byModel|byField|labelNoise|baseline|sameTurn)$/;
    const stored = JSON.stringify(await score('level'), (key, value) =>
      later.test(key) ? undefined : value,
    );
    const ids = reportTables(reportSchema.parse(JSON.parse(stored))).map(({ id }) => id);
    expect(ids).toEqual(expect.arrayContaining(['accuracy', 'comparisons', 'length']));
    expect(ids.join()).not.toMatch(/benchmark|level|baseline|noise/);
  });
});

describe('a baseline', () => {
  // Half the runs have 4 steps and half 16, and only `mine` is right on the long ones.
  const runs = Array.from({ length: 24 }, (_, at) =>
    labelledRun(`${at}`, 4, {
      steps: Array.from({ length: at < 12 ? 4 : 16 }, (_, n) => textStep(n + 1)),
    }),
  );
  const mine = answering(Object.fromEntries(runs.map(({ id }) => [id, 4])));
  const score = async (baseline?: string, cases = runs) =>
    (
      await evaluateRuns(cases, ['last-step'], {
        predictions: { mine },
        baseline,
        unlisted: ERROR_RESULTS,
      })
    ).report;

  it('is second in each comparison, and the correction counts only those', async () => {
    const { baseline, comparisons } = await score('mine');
    expect(baseline!.comparisons).toMatchObject([
      { a: 'position-prior', b: 'mine', difference: { value: 0 } },
      {
        a: 'last-step',
        b: 'mine',
        onlyA: 0,
        onlyB: 12,
        mcnemarHolm: expect.closeTo(2 * 2 ** -11, 9),
      },
    ]);
    const { difference } = baseline!.comparisons[1]!;
    expect([difference.low! < -0.5, difference.value, difference.high! > -0.5]).toEqual([
      true,
      -0.5,
      true,
    ]);
    expect(comparisons.map((pair) => pair.mcnemarHolm)).toEqual(
      holm(comparisons.map((pair) => pair.mcnemarP)),
    );
    expect(comparisons).toHaveLength(10);
  });

  it('is the position prior, or any method, which is then run', async () => {
    expect((await score()).baseline?.name).toBe('position-prior');
    expect((await score('anomaly')).baseline?.comparisons).toHaveLength(3);
    expect(textReport(await score('first-error'))).toMatch(/^first-error .*Against first-error/ms);
    await expect(score('mien')).rejects.toThrow(/"mien".*position-prior, mine/);
  });

  it('shows a margin that grows, by the doubling, unless benchmarks explain it', async () => {
    const trend = async (cases = runs) =>
      (await score('last-step', cases)).baseline!.lengthTrends.find(
        ({ method }) => method === 'mine',
      )!;
    const growing = await trend();
    expect(growing.perDoubling.value).toBeCloseTo(0.5);
    expect(growing.holm).toBe(2 * growing.p!);
    expect(growing.holm).toBeLessThan(0.01);
    const apart = runs.map((run) => ({ ...run, benchmark: `${run.steps.length}` }));
    expect(await trend(apart)).toMatchObject({ perDoubling: { value: null }, holm: null });
  });
});
