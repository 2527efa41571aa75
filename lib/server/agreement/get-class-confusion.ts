import { classConfusion } from '@/lib/core/agreement/confusion';
import * as contracts from '@/lib/core/api/agreement';
import { operation } from '../platform/operation';
import { loadCohort } from './load-cohort';

export const getClassConfusion = operation(contracts.getClassConfusion, async (ctx, { cohort }) => {
  const { scope, pairs, glossary } = await loadCohort(ctx, cohort);
  return { scope, confusion: classConfusion(pairs, glossary.taxonomies) };
});
