import * as contracts from '@/lib/core/api/diagnosis';
import { Refusal } from '@/lib/core/errors';
import { findJob } from '../jobs/find-job';
import { operation } from '../platform/operation';
import { proposalJob } from './proposal-job';

export const getProposal = operation(contracts.getProposal, async (ctx, input) => {
  const job = await findJob(ctx, input.job);
  if (job.kind !== proposalJob.kind) throw new Refusal('not_found', 'There is no such proposal.');
  if (job.status !== 'succeeded')
    throw new Refusal('conflict', job.error ?? 'The model has not answered.');
  return contracts.proposalSchema.parse(job.result);
});
