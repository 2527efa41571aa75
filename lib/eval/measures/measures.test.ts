import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  evaluateRuns,
  labelledRun,
  scoreAnswers,
  stepLabel,
  textStep,
} from '@/test/support/scored-runs';
import { holm } from '@/lib/core/stats/paired-test';
import { mcnemar, pairedBootstrap } from './compare';

describe('accuracy', () => {
  const classed = { labels: [stepLabel([4], { failureClass: 'planning' })] };
  const runs = [
    ...['a', 'b', 'c', 'd'].map((id) => labelledRun(id, 4, classed)),
    labelledRun('compound', 1, { labels: [stepLabel([2, 6])] }),
    ...['fine', 'blamed', 'unanswered'].map((id) => labelledRun(id, null)),
  ];
  const answers = {
    a: { step: 4, failureClass: 'planning' },
    b: { step: 5, ranking: [5, 1, 4], failureClass: 'grader' },
    c: { step: 8, ranking: [8, 1, 2, 3, 4] },
    compound: { step: 6, steps: [6, 7, 8] },
    fine: {},
    blamed: { step: 1 },
  };

  it('counts a missing prediction as a miss and leaves compound runs out', async () => {
    const scores = await scoreAnswers(runs, answers);
    const { exact, within1, within5, top3, top5, meanDistance, actor, failureClass } = scores;
    expect([scores.n, scores.missing]).toEqual([4, 2]);
    expect([exact, within1, within5, top3, top5].map((s) => s.value)).toEqual([
      0.25, 0.5, 0.75, 0.5, 0.75,
    ]);
    expect([meanDistance, actor, failureClass].map((s) => s.value)).toEqual([5 / 3, 0.5, 0.25]);
  });

  it('takes false attribution over the successful runs that were answered', async () => {
    expect((await scoreAnswers(runs, answers)).falseAttribution).toMatchObject({
      value: 0.5,
      n: 2,
    });
    const { falseAttribution } = await scoreAnswers(runs.slice(0, 4), answers);
    expect(falseAttribution).toMatchObject({
      value: null,
      reason: expect.stringMatching(/successful/),
    });
  });

  it('scores compound runs as sets', async () => {
    const { hit, precision, recall } = (await scoreAnswers(runs, answers)).compound;
    expect([hit.value, precision.value, recall.value]).toEqual([1, 1 / 3, 0.5]);
  });

  it('says of a missing prediction whether it is a miss or is left out', async () => {
    expect((await scoreAnswers(runs, answers)).report.warnings).toEqual([
      'given: no prediction for 2 runs, counted as misses, except 1 successful run left out of false attribution.',
    ]);
  });

  it('does not vouch for what the maker of a predictions file saw', async () => {
    const { notes } = (await scoreAnswers(runs, answers)).report;
    expect(notes.join(' ')).toContain('what was seen in making given is unknown');
  });

  it('takes precision over the runs on which something was named', async () => {
    const label = stepLabel([2, 6], { findings: [{ step: 2 }] });
    const both = ['a', 'b'].map((id) => labelledRun(id, 1, { labels: [label] }));
    const scores = async (given: Parameters<typeof scoreAnswers>[1]) => {
      const { compound, findings } = await scoreAnswers(both, given);
      return [compound.precision, findings.locationPrecision, findings.location].map(
        (s) => s.value,
      );
    };
    expect(await scores({ a: { step: 2 }, b: {} })).toEqual([1, 1, 0.5]);
    expect(await scores({ a: {}, b: {} })).toEqual([null, null, 0]);
  });

  it('widens an interval when many runs are trials of few tasks', async () => {
    const ids = Array.from({ length: 80 }, (_, at) => at);
    const given = Object.fromEntries(ids.map((at) => [at, { step: at < 40 ? 4 : 9 }]));
    const width = async (trials: number) => {
      const trialRuns = ids.map((at) =>
        labelledRun(`${at}`, 4, { taskId: `t${Math.floor(at / trials)}` }),
      );
      const { low, high } = (await scoreAnswers(trialRuns, given)).exact;
      return high! - low!;
    };
    expect(await width(10)).toBeGreaterThan(2.5 * (await width(1)));
  });

  it('scores each annotator apart, beside how often they agree', async () => {
    const reviewed = (id: string, second: number) =>
      labelledRun(id, 4, {
        labels: [stepLabel([4], { annotator: 'one' }), stepLabel([second], { annotator: 'two' })],
      });
    const { byAnnotator, report } = await scoreAnswers(
      [reviewed('a', 4), reviewed('b', 5)],
      answers,
    );
    expect(byAnnotator.map(({ name, exact }) => [name, exact.value])).toEqual([
      ['Test: one', 0.5],
      ['Test: two', 1],
    ]);
    expect([report.humanAgreement.exact.value, report.humanAgreement.within1.value]).toEqual([
      0.5, 1,
    ]);
  });
});

describe('scores over findings', () => {
  const found = (...marks: [number, string][]) =>
    marks.map(([step, category]) => ({ step, category }));
  const marked = (id: string, findings: ReturnType<typeof found>) =>
    labelledRun(id, 1, { labels: [stepLabel([], { findings, taxonomy: 'trail' })] });
  const values = async (...given: Parameters<typeof scoreAnswers>) =>
    Object.values((await scoreAnswers(...given)).findings).map((s) => Number(s.value?.toFixed(4)));

  it('average over traces, with 0 for a trace that has no error', async () => {
    const runs = [
      marked('a', found([1, 'x'], [1, 'y'], [3, 'x'])),
      marked('b', found([2, 'x'])),
      marked('c', []),
    ];
    const answer = (...marks: [number, string][]) => ({
      step: 1,
      taxonomy: 'trail',
      findings: found(...marks),
    });
    const answers = { a: answer([1, 'x'], [5, 'x']), b: answer([2, 'y']), c: answer([1, 'x']) };
    // Category x is found in one of its two traces and wrongly in a third; y is never right.
    expect(await values(runs, answers)).toEqual([0.5, 0.5, 0.1111, 0.1667, 0.3333, 0.3333]);
  });

  it('show through precision that a method named every step', async () => {
    const findings = Array.from({ length: 10 }, (_, at) => ({ step: at + 1 }));
    const scores = await values([marked('a', found([2, 'x']))], { a: { step: 1, findings } });
    expect(scores.slice(0, 2)).toEqual([1, 0.1]);
  });
});

it('measures lead time from the first commitment, with false alarms', async () => {
  const erring = (id: string, step: number | null, errors: number[]) =>
    labelledRun(id, step, {
      steps: Array.from({ length: 10 }, (_, at) => textStep(at + 1, '', errors.includes(at + 1))),
    });
  const runs = [
    erring('a', 3, [3, 8]),
    erring('b', 9, [5, 9]),
    erring('c', 2, []),
    erring('d', null, [1]),
    erring('e', null, []),
  ];
  const method = (await evaluateRuns(runs, ['last-error'])).report.methods['last-error']!;
  const { committed, exact, lead, leadWhenRight, falseAlarms } = method.leadTime[5]!;
  expect([committed, exact, lead, leadWhenRight, falseAlarms].map((s) => s.value)).toEqual([
    2 / 3,
    1 / 3,
    4,
    7,
    0.5,
  ]);
});

describe('paired tests', () => {
  it("give McNemar's exact p, also where 2 to the n overflows", () => {
    expect(mcnemar(34, 20)).toBeCloseTo(0.075905, 6);
    expect([mcnemar(0, 0), mcnemar(3, 3)]).toEqual([1, 1]);
    expect(mcnemar(0, 5)).toBeCloseTo(0.0625, 12);
    expect(mcnemar(1000, 1100)).toBeCloseTo(0.0307, 3);
  });

  it("correct by Holm's method, which lies between no correction and Bonferroni's", () => {
    expect(holm([0.04, 0.01, 0.03, 0.5]).map((p) => Number(p.toFixed(9)))).toEqual([
      0.09, 0.04, 0.09, 0.5,
    ]);
    fc.assert(
      fc.property(fc.array(fc.double({ min: 0, max: 1, noNaN: true })), (raw) =>
        holm(raw).every((p, at) => p >= raw[at]! && p <= Math.min(1, raw[at]! * raw.length)),
      ),
      { seed: 1 },
    );
  });

  it('do not call two tasks a significant gain', () => {
    expect(pairedBootstrap([1, 1], ['a', 'b'], 0).p).toBe(0.5);
  });
});
