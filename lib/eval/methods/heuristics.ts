import { stableFraction } from '@/lib/core/random';
import { stepText } from '@/lib/core/trace/text';
import { ABSTAIN, type Method } from '../method';
import { anomalyScorer } from './anomaly';
import { byScores, highestSoFar } from './scored';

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
    locate: ({ steps }) =>
      byScores(
        steps.map((step) => step.number),
        1 / steps.length,
      ),
  }),
};

function errorMethod(name: string, description: string, direction: 1 | -1): Method {
  return {
    name,
    description,
    prepare: () => ({
      locate({ steps }) {
        const errors = steps.filter((step) => step.error).length;
        if (!errors) return ABSTAIN;
        const scores = steps.map(
          (step) => (step.error ? steps.length : 0) + direction * step.number,
        );
        return byScores(scores, 1 / errors);
      },
      watch() {
        let answer = ABSTAIN;
        return (step) => {
          const moves = step.error && (direction > 0 || answer.step === null);
          if (moves) answer = { step: step.number, confidence: 1 };
          return answer;
        };
      },
    }),
  };
}

export const firstError = errorMethod(
  'first-error',
  'The first step flagged as an error; abstains when there is none.',
  -1,
);

export const lastError = errorMethod(
  'last-error',
  'The last step flagged as an error; abstains when there is none.',
  1,
);

export const anomaly: Method = {
  name: 'anomaly',
  description: 'The action that is least like the steps before it, or whose result is.',
  prepare: () => ({
    locate({ task, steps }) {
      const scores = steps.map(() => 0);
      for (const { step, confidence } of steps.map(anomalyScorer(task))) {
        scores[step - 1] = Math.max(scores[step - 1] ?? 0, confidence);
      }
      return byScores(
        scores,
        scores.reduce((a, b) => Math.max(a, b), 0),
      );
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
