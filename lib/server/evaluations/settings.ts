import { writeFile } from 'node:fs/promises';
import type { EvaluationOptions } from '@/lib/core/api/evaluations';
import { errorMessage, isRefusal, Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import type { Run } from '@/lib/core/trace/run';
import type { Predictions } from '@/lib/eval/answers';
import { checkedMethods, type EvaluateOptions } from '@/lib/eval/evaluation/evaluate';
import { findMethod } from '@/lib/eval/methods/registry';
import { createModelClient, type ModelClient } from '@/lib/eval/model/client';
import { modelSettings } from '@/lib/eval/model/settings';
import { readPredictions } from '@/lib/eval/predictions/read';
import { problemText } from '@/lib/formats';
import { dataPath, withScratchPath } from '../platform/data-folder';

/** The endpoint is the operator's alone: nothing in a request can name a host or a key. */
function requireModelSettings(budget = Infinity): ModelClient | undefined {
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
    ? requireModelSettings(budgetTokens)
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

const MOST_NAMED = 10;

/** Reads a file that a lead gave. The rows that cannot be used become warnings in the report. */
export function uploadedPredictions(
  { name, text }: { name: string; text: string },
  runs: Run[],
): Promise<{ predictions: Record<string, Predictions>; warnings: string[] }> {
  return withScratchPath(async (path) => {
    await writeFile(path, text);
    const { predictions, rejected } = await readPredictions(path, runs).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      throw new Refusal(
        'invalid',
        errorMessage(error).replaceAll(path, () => name),
      );
    });
    const warnings = rejected
      .slice(0, MOST_NAMED)
      .map((row) => problemText({ ...row, file: name }));
    const more = rejected.length - warnings.length;
    if (more) warnings.push(`${name}: ${plural(more, 'more row')} could not be used.`);
    return { predictions: { [name]: predictions }, warnings };
  });
}
