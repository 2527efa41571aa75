import { expect, it } from 'vitest';
import { placeLabel } from '@/lib/formats/pipeline/place-label';
import { labelledRun, scoreAnswers, stepLabel } from '@/test/support/scored-runs';

type Marks = [step: number, spelt: string][];
const found = (marks: Marks) => marks.map(([step, sourceCategory]) => ({ step, sourceCategory }));
const answer = (...marks: Marks) => ({ step: 1, taxonomy: 'trail', findings: found(marks) });

function trace(id: string, marks: Marks, benchmark = 'GAIA') {
  const labels = [stepLabel([], { findings: found(marks), taxonomy: 'trail' })];
  const run = labelledRun(id, 1, { labels, benchmark });
  // Steps 9 and 10 come from one span.
  const steps = run.steps.map((step) => ({ ...step, sourceRef: `s${Math.min(step.number, 9)}` }));
  return { ...run, steps };
}

async function figures(...given: Parameters<typeof scoreAnswers>) {
  const { trail } = await scoreAnswers(...given);
  return [trail?.location.value, trail?.joint.value, trail?.weightedF1.value];
}

it('compares spans and not steps', async () => {
  const runs = [trace('a', [[9, 'Goal Deviation']])];
  expect(await figures(runs, { a: answer([10, 'Goal Deviation']) })).toEqual([1, 1, 1]);
});

it('accepts part of a category’s name, but not a longer one, which F1 then ignores', async () => {
  const runs = [
    trace('a', [
      [1, 'Tool Selection'],
      [2, 'Task Orchestration Errors'],
    ]),
  ];
  const a = answer([1, ' toolselection ERRORS'], [2, 'Task Orchestration']);
  expect(await figures(runs, { a })).toEqual([1, 0.5, 1]);
});

it('scores a trace with no error 0, and leaves out one with no prediction', async () => {
  const marks: Marks = [[1, 'Resource Abuse']];
  const runs = [trace('a', marks), trace('clean', [], 'SWE-bench'), trace('missing', marks)];
  const { trail } = await scoreAnswers(runs, { a: answer(...marks), clean: answer(...marks) });
  expect(trail).toMatchObject({
    location: { value: 0.5 },
    weightedF1: { value: 2 / 3 },
    byBenchmark: {
      GAIA: { answered: 1, unanswered: 1, joint: { value: 1 } },
      'SWE-bench': { answered: 1, unanswered: 0, joint: { value: 0 } },
    },
  });
});

it('counts the category of an unknown span, and shifts those after an empty one', async () => {
  const runs = [trace('a', [[2, 'Goal Deviation']])];
  const unplaced = [{ location: 'nowhere', sourceCategory: 'Goal Deviation', index: 0 }];
  expect(await figures(runs, { a: { unplaced } })).toEqual([0, 0, 1]);
  expect(await figures(runs, { a: { ...answer([2, '']), unplaced } })).toEqual([1, 0, 1]);
  expect(await figures(runs, { a: answer([1, ''], [2, 'Goal Deviation']) })).toEqual([1, 0, 1]);
});

it('counts a labelled error whose span is no step, which Faultline’s own scores do not', async () => {
  const run = trace('a', []);
  const findings = ['s2', 'not found'].map((sourceRef) => ({
    step: { sourceRef },
    sourceCategory: 'Resource Abuse',
  }));
  const draft = { source: 'TRAIL', verdict: null, steps: [], taxonomy: 'trail', findings };
  const labels = [placeLabel(draft, run, () => undefined)];
  const scores = await scoreAnswers([{ ...run, labels }], { a: answer([2, 'Resource Abuse']) });
  expect([scores.trail?.location.value, scores.findings.location.value]).toEqual([0.5, 1]);
});

it('is absent where errors are marked in another taxonomy', async () => {
  const labels = [stepLabel([2], { findings: [{ step: 2, category: 'planning' }] })];
  const scores = await scoreAnswers([labelledRun('a', 2, { labels })], { a: { step: 2 } });
  expect([scores.findings.location.value, scores.trail]).toEqual([1, undefined]);
});
