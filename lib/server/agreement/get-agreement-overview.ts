import { stepPlots } from '@/lib/core/agreement/step-plots';
import { summarise } from '@/lib/core/agreement/summary';
import * as contracts from '@/lib/core/api/agreement';
import { operation } from '../platform/operation';
import { loadCohort } from './load-cohort';

export const getAgreementOverview = operation(
  contracts.getAgreementOverview,
  async (ctx, { cohort }) => {
    const { scope, pairs, glossary } = await loadCohort(ctx, cohort);
    return { scope, summary: summarise(pairs, glossary.taxonomies), plots: stepPlots(pairs) };
  },
);
