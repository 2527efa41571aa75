import * as contracts from '@/lib/core/api/diagnosis';
import { parseConstraints } from '@/lib/core/constraints/parse';
import { operation } from '../platform/operation';

export const validateConstraints = operation(contracts.validateConstraints, async (_, { text }) => {
  const { set, problems = [] } = parseConstraints(text);
  return { constraints: set?.constraints.length ?? 0, problems };
});
