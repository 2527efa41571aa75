import { blindRun, type BlindRun, type Method } from './method';
import { estimateTokens, shownTokens, showStep } from './model/prompt';
import type { Plan } from './plan';

function oneReading({ task, steps }: BlindRun): number {
  return steps.reduce((sum, step) => sum + shownTokens(showStep(step)), estimateTokens(task));
}

export function usesModel({ needsModel, mayUseModel }: Method): boolean {
  return Boolean(needsModel ?? mayUseModel);
}

/** The prompt tokens that each method using a model may send, before anything is cached. */
export function estimatePromptTokens(
  { folds }: Plan,
  methods: Method[],
  contextTokens: number,
  withReference?: boolean,
): Record<string, number> {
  const runs = folds.flatMap((fold) => fold.test).map(({ run }) => blindRun(run, withReference));
  return Object.fromEntries(
    methods
      .filter((method) => usesModel(method))
      .map(({ name, estimateTokens = oneReading }) => [
        name,
        runs.reduce((sum, run) => sum + estimateTokens(run, contextTokens), 0),
      ]),
  );
}
