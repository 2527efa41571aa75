import { NO_CONSTRAINTS, type ConstraintSet } from '@/lib/core/constraints/language';
import type { Violation } from '@/lib/core/constraints/violation';
import type { Step } from '@/lib/core/trace/step';
import type { BlindRun, RunStart } from '../method';
import { stepReader, type ReadStep } from './events';
import { interpret, type OnQuestion } from './language/interpret';
import { unseenIdentifiers, wellFormedCalls } from './rules/calls';
import { ignoredErrors } from './rules/errors';
import { loops } from './rules/loops';
import type { Breach } from './rules/rule';

export type Checker = (step: Step) => { read: ReadStep; breaches: Breach[] };

/** Checks one run, a step at a time, against the built-in rules and the written constraints. */
export function createChecker(
  start: RunStart,
  set: ConstraintSet = NO_CONSTRAINTS,
  onQuestion?: OnQuestion,
): Checker {
  const readStep = stepReader();
  const disabled = new Set<string>(set.disable);
  const rules = [
    wellFormedCalls(start),
    unseenIdentifiers(start),
    ignoredErrors(),
    loops(),
    interpret(set.constraints, start.task, onQuestion),
  ];
  return (step) => {
    const read = readStep(step);
    const breaches = rules.flatMap((rule) => rule(read));
    return {
      read,
      breaches: breaches.filter(({ violation }) => !disabled.has(violation.constraint)),
    };
  };
}

/** Every violation in a run, in the order of its steps. */
export function validationLog(
  run: BlindRun,
  set?: ConstraintSet,
  onQuestion?: OnQuestion,
): Violation[] {
  const check = createChecker(run, set, onQuestion);
  return run.steps.flatMap((step) => check(step).breaches.map(({ violation }) => violation));
}
