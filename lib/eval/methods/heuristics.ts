import { hash32, stableFraction } from '@/lib/core/random';
import { showsError } from '@/lib/core/reading/step-errors';
import type { Step } from '@/lib/core/trace/step';
import { stepText } from '@/lib/core/trace/text';
import { stepReader } from '../diagnosis/events';
import { ABSTAIN, byScores, highestSoFar, type Method } from '../method';
import { distinctTerms, startAndEnd } from './words';

/** How far each value lies from the mean of those before it, in deviations (Welford's update). */
function deviations(priorSpread: number): (value: number) => number {
  let count = 0;
  let mean = 0;
  let squares = 0;
  return (value) => {
    const gap = value - mean;
    const spread = Math.sqrt((squares + priorSpread ** 2) / (count || 1));
    const distance = count ? gap / spread : 0;
    mean += gap / ++count;
    squares += gap * (value - mean);
    return distance;
  };
}

/** The sum of surprises at which a step scores one half. */
const HALF_SCORE = 3;

/** Scores each step from 0 to 1 against those before it. A result's score goes to its action. */
function anomalyScorer(task: string): (step: Step) => { step: number; confidence: number } {
  let action: number | undefined;
  const known = distinctTerms(startAndEnd(task, 4000));
  const texts = new Set<number>();
  const length = deviations(1);
  const novelty = deviations(0.3);
  return (step) => {
    const whole = stepText(step);
    const text = startAndEnd(whole, 4000);
    const terms = distinctTerms(text);
    const [knownBefore, textsBefore] = [known.size, texts.size];
    for (const term of terms) known.add(term);
    texts.add(hash32(text));
    const surprise =
      Math.abs(length(Math.log1p(whole.length))) +
      Math.max(0, novelty((known.size - knownBefore) / (terms.size || 1))) +
      (texts.size === textsBefore && step.role === 'agent' ? 1 : 0) +
      (step.error ? 2 : 0);
    if (step.role !== 'tool') action = step.number;
    return { step: action ?? step.number, confidence: surprise / (surprise + HALF_SCORE) };
  };
}

export const random: Method = {
  name: 'random',
  description: 'A step drawn uniformly, from the seed.',
  prepare: ({ seed }) => ({
    locate({ task, steps }) {
      const key = `${seed} ${stableFraction(task + stepText(steps.at(-1) ?? { parts: [] }))}`;
      const scores = steps.map((step) => stableFraction(`${key} ${step.number}`));
      return byScores(scores, 1 / steps.length);
    },
  }),
};

export const lastStep: Method = {
  name: 'last-step',
  description: 'The last step of the run.',
  prepare: () => ({
    locate({ steps }) {
      const scores = steps.map((step) => step.number);
      return byScores(scores, 1 / steps.length);
    },
  }),
};

/** Takes a run's steps in order, and gives the step to blame for each one that is an error. */
type Blame = (step: Step) => number | undefined;

const blameError = (): Blame => (step) => (step.error ? step.number : undefined);

/**
 * Blames the call that a failed result answers, or else the latest step of an agent. Many sources flag
 * no errors, so this goes by the errors that the reader marks.
 */
function blameAction(): Blame {
  const read = stepReader();
  let action: number | undefined;
  return (step) => {
    const { results } = read(step);
    if (step.role === 'agent') action = step.number;
    if (!showsError(step)) return undefined;
    const result = results.find(({ failed }) => failed) ?? results[0];
    return result?.call?.step ?? action ?? step.number;
  };
}

function errorMethod(
  name: string,
  description: string,
  direction: 1 | -1,
  startBlame: () => Blame,
): Method {
  return {
    name,
    description,
    prepare: () => ({
      locate({ steps }) {
        const blamed = steps.map(startBlame());
        const suspects = new Set(blamed.filter(Boolean)).size;
        if (!suspects) return ABSTAIN;
        const scores = steps.map((step) => direction * step.number);
        blamed.forEach((step, at) => {
          const score = steps.length + direction * (at + 1);
          if (step) scores[step - 1] = Math.max(scores[step - 1] ?? 0, score);
        });
        return byScores(scores, 1 / suspects);
      },
      watch() {
        const blame = startBlame();
        let answer = ABSTAIN;
        return (next) => {
          const step = blame(next);
          if (step && (direction > 0 || answer.step === null)) answer = { step, confidence: 1 };
          return answer;
        };
      },
    }),
  };
}

const firstErrorAction = errorMethod(
  'first-error-action',
  'The action that caused the first error; abstains when there is none.',
  -1,
  blameAction,
);

const lastErrorAction = errorMethod(
  'last-error-action',
  'The action that caused the last error; abstains when there is none.',
  1,
  blameAction,
);

/** These name a tool's result, where labels name the action, so they are weak baselines. */
export const ERROR_RESULTS = [
  errorMethod(
    'first-error',
    "The first step flagged as an error, usually a tool's result; abstains when there is none.",
    -1,
    blameError,
  ),
  errorMethod(
    'last-error',
    "The last step flagged as an error, usually a tool's result; abstains when there is none.",
    1,
    blameError,
  ),
];

export const anomaly: Method = {
  name: 'anomaly',
  description: 'The action that is least like the steps before it, or whose result is.',
  prepare: () => ({
    locate({ task, steps }) {
      const scores = steps.map(() => 0);
      for (const { step, confidence } of steps.map(anomalyScorer(task))) {
        scores[step - 1] = Math.max(scores[step - 1] ?? 0, confidence);
      }
      const highest = scores.reduce((a, b) => Math.max(a, b), 0);
      return byScores(scores, highest);
    },
    watch: ({ task }) => highestSoFar(anomalyScorer(task)),
  }),
};

export const positionPrior: Method = {
  name: 'position-prior',
  description: 'The step number that is most often decisive in the training runs.',
  learns: true,
  prepare({ training }) {
    const counts = new Map<number, number>();
    for (const { step } of training) if (step) counts.set(step, (counts.get(step) ?? 0) + 1);
    const share = (number: number) => (counts.get(number) ?? 0) / (training.length || 1);
    return {
      locate({ steps }) {
        const answer = byScores(steps.map((step) => share(step.number)));
        return { ...answer, confidence: share(answer.step ?? 0) };
      },
      watch() {
        const best = highestSoFar(({ number }) => ({ step: number, confidence: share(number) }));
        let passed = 0;
        return (step) => ({
          ...best(step),
          confidence: Math.min(1, (passed += share(step.number))),
        });
      },
    };
  },
};

/** The methods that are shown by default. */
export const HEURISTICS = [
  random,
  lastStep,
  firstErrorAction,
  lastErrorAction,
  anomaly,
  positionPrior,
];
