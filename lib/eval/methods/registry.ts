import { Refusal } from '@/lib/core/errors';
import { constraintJudge } from '../diagnosis/constraint-judge';
import { constraints } from '../diagnosis/rule-evidence';
import { lifecycle, lifecycleJudge } from '../diagnosis/lifecycle/method';
import type { Method } from '../method';
import { ERROR_RESULTS, HEURISTICS } from './heuristics';
import { allAtOnce } from './judges/all-at-once';
import { binarySearch } from './judges/binary-search';
import { reviewer } from './judges/reviewer';
import { stepByStep } from './judges/step-by-step';
import { rules } from './rules';
import { trainedMethods } from './trained/methods';

export const METHODS: Method[] = [
  ...HEURISTICS,
  ...ERROR_RESULTS,
  ...trainedMethods(),
  allAtOnce,
  stepByStep,
  binarySearch,
  reviewer,

  rules,
  constraints,
  constraintJudge,
  lifecycle,
  lifecycleJudge,
];

export function findMethod(name: string): Method {
  const method = METHODS.find((candidate) => candidate.name === name);
  if (method) return method;
  const known = METHODS.map((candidate) => candidate.name).join(', ');
  throw new Refusal('invalid', `There is no method "${name}". The methods are: ${known}.`);
}
