import { breakDown } from '@/lib/core/agreement/breakdown';
import * as contracts from '@/lib/core/api/agreement';
import { operation } from '../platform/operation';
import { loadCohort, requireNames } from './load-cohort';

export const getAgreementBreakdown = operation(
  contracts.getAgreementBreakdown,
  async (ctx, { cohort, by }) => {
    if (by === 'pair') requireNames(ctx);
    const { scope, pairs, glossary } = await loadCohort(ctx, cohort);
    return { scope, by, rows: breakDown(pairs, by, glossary) };
  },
);
