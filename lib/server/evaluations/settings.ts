import type { EvaluationOptions } from '@/lib/core/api/evaluations';
import { checkedMethods, type EvaluateOptions } from '@/lib/eval/evaluate';
import { createModelClient, type ModelClient } from '@/lib/eval/model/client';
import { modelSettings } from '@/lib/eval/model/settings';
import { findMethod } from '@/lib/eval/registry';
import { dataPath } from '../platform/folder/paths';

/** The endpoint is the operator's alone: nothing in a request can name a host or a key. */
function operatorsModel(budget = Infinity): ModelClient | undefined {
  const settings = modelSettings({ cacheDir: dataPath('model-cache') });
  if (!settings) return undefined;
  return createModelClient({
    ...settings,
    budgetTokens: Math.min(budget, settings.budgetTokens ?? Infinity),
  });
}

/** Refuses an unknown method, and one that needs a model when the operator has set none. */
export function evaluateOptions(options: EvaluationOptions): EvaluateOptions {
  const { seed, split, withReference, modelLeadTime, budgetTokens } = options;
  const methods = options.methods.map(findMethod);
  // Nothing is sent anywhere unless the lead chose a method that says it needs a model.
  const model = methods.some((method) => method.needsModel)
    ? operatorsModel(budgetTokens)
    : undefined;
  const ablations = [...new Set(options.ablations)];
  const settings = {
    seed,
    split,
    withReference,
    methods,
    model,
    ablations,
    leadTime: modelLeadTime || undefined,
  };
  return { ...settings, methods: checkedMethods(settings) };
}
