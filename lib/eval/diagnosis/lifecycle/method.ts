import type { ConstraintSet } from '@/lib/core/constraints/language';
import { readConstraints } from '@/lib/core/constraints/parse';
import type { BlindRun, Method } from '../../method';
import { detectByModel } from './ask-model';
import type { Detected } from './detect';
import { createTracker, type Tracker } from './tracker';

/** The lifecycles of a finished run's errors. */
export function traceLifecycles(
  run: BlindRun,
  constraints?: ConstraintSet,
  alsoDetected: Detected[] = [],
): ReturnType<Tracker['report']> {
  const tracker = createTracker(run, constraints);
  for (const step of run.steps) {
    const here = alsoDetected.filter(({ finding }) => finding.step === step.number);
    tracker.push(step, here);
  }
  return tracker.report();
}

export const lifecycle: Method = {
  name: 'lifecycle',
  mayUseModel: true,
  description:
    'Follows each error until it is repaired or reaches the outcome, and names the earliest that did.',
  prepare({ constraints, model }) {
    const set = readConstraints(constraints);
    return {
      async locate(run) {
        const seen = model && (await detectByModel(model, run));
        const { subgoals: _subgoals, ...answer } = traceLifecycles(run, set, seen?.errors);
        return { ...answer, ...(seen?.windowed && { windowed: true }) };
      },
      watch(start) {
        const tracker = createTracker(start, set);
        return (step) => tracker.push(step);
      },
    };
  },
};
