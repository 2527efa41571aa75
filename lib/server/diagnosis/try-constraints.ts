import * as contracts from '@/lib/core/api/diagnosis';
import { readConstraints } from '@/lib/core/constraints/parse';
import { operation } from '../platform/operation';
import { showDiagnosis } from './show-diagnosis';

export const tryConstraints = operation(contracts.tryConstraints, (ctx, input) =>
  showDiagnosis(ctx, input, readConstraints(input.text)),
);
