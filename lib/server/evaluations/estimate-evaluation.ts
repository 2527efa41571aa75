import * as contracts from '@/lib/core/api/evaluations';
import { estimatePromptTokens } from '@/lib/eval/estimate';
import { releaseCorpus } from '@/lib/eval/load-corpus';
import { planEvaluation } from '@/lib/eval/plan';
import { operation } from '../platform/operation';
import { findRelease, openRelease } from '../releases/stored-release';
import { evaluateOptions } from './settings';

export const estimateEvaluation = operation(contracts.estimateEvaluation, async (ctx, input) => {
  const release = openRelease(await findRelease(ctx, input.release));
  const options = evaluateOptions(input);
  if (!options.model) return { promptTokens: 0 };
  const plan = planEvaluation(await releaseCorpus(release), options);
  const { methods, model, withReference } = options;
  const byMethod = estimatePromptTokens(plan, methods, model.contextTokens, withReference);
  return { promptTokens: Object.values(byMethod).reduce((sum, tokens) => sum + tokens, 0) };
});
