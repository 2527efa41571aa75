import * as contracts from '@/lib/core/api/diagnosis';
import { readConstraints } from '@/lib/core/constraints/parse';
import { Refusal } from '@/lib/core/errors';
import { enqueueJob } from '../platform/jobs/enqueue-job';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { operatorsModel, proposalJob } from './proposal-job';

export const startProposal = operation(
  contracts.startProposal,
  async (ctx, { text, policy, run }) => {
    operatorsModel();
    readConstraints(text);
    if (!run && !policy.trim()) throw new Refusal('invalid', 'Give a policy document or a run.');
    const runId = run ? (await findRun(ctx, run)).id : undefined;
    const job = await enqueueJob(ctx.db, {
      kind: proposalJob.kind,
      projectId: ctx.project.id,
      userId: ctx.userId,
      input: { text, policy, runId },
    });
    await ctx.audit({ runId, detail: { job: job.id } });
    return { job: job.id };
  },
);
