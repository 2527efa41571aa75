import * as contracts from '@/lib/core/api/evaluations';
import { operation } from '../platform/operation';
import { findEvaluation, viewEvaluation } from './find-evaluation';

export const getEvaluation = operation(contracts.getEvaluation, async (ctx, input) =>
  viewEvaluation(ctx, await findEvaluation(ctx, input.evaluation)),
);
