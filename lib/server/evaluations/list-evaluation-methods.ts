import * as contracts from '@/lib/core/api/evaluations';
import { modelSettings } from '@/lib/eval/model/settings';
import { METHODS } from '@/lib/eval/registry';
import { operation } from '../platform/operation';

export const listEvaluationMethods = operation(contracts.listEvaluationMethods, async () => ({
  model: modelSettings()?.name ?? null,
  items: METHODS.map(({ name, description, needsModel = false }) => ({
    name,
    description,
    needsModel,
  })),
}));
