import { reviewerRows } from '@/lib/core/agreement/reviewers';
import * as contracts from '@/lib/core/api/agreement';
import { operation } from '../platform/operation';
import { loadCohort } from './load-cohort';

export const getReviewerAgreement = operation(
  contracts.getReviewerAgreement,
  async (ctx, { cohort }) => {
    const { scope, pairs, glossary } = await loadCohort(ctx, cohort);
    return { scope, rows: reviewerRows(pairs, glossary) };
  },
);
