import { z } from 'zod';
import * as contracts from '@/lib/core/api/diagnosis';
import type { ProposalView } from '@/lib/core/api/diagnosis';
import { appendConstraints, parseConstraints, readConstraints } from '@/lib/core/constraints/parse';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { proposeConstraints } from '@/lib/eval/diagnosis/propose';
import { createModelClient } from '@/lib/eval/model/client';
import { isUnusableReply } from '@/lib/eval/model/reply';
import { modelSettings, type ModelSettings } from '@/lib/eval/model/settings';
import { findRun } from '../labels/find-run';
import { withRunNames } from '../labels/run-names';
import { RUN_LABELS, RUNS } from '../labels/visibility';
import { db } from '../platform/db';
import { defineJob, enqueueJob } from '../platform/jobs/define-job';
import { operation } from '../platform/operation';
import { findJob } from '../projects/jobs';
import { loadBlindRun, showDiagnosis } from './evidence';

export const validateConstraints = operation(contracts.validateConstraints, async (_, { text }) => {
  const { set, problems = [] } = parseConstraints(text);
  return { constraints: set?.constraints.length ?? 0, problems };
});

export const listTrialRuns = operation(contracts.listTrialRuns, async (ctx, input) => {
  const { db, project } = ctx;
  const search = input.search.trim().toLowerCase();
  const runs = await db.$queryRaw<{ id: string; sourceId: string; task: string }[]>`
    SELECT r.digest AS id, left(r."sourceId", 40) AS "sourceId", left(r.task, 100) AS task
    FROM ${RUNS} r
    WHERE r."projectId" = ${project.id} AND (r.digest = ${search}
      OR strpos(lower(r."sourceId"), ${search}) > 0 OR strpos(lower(r.task), ${search}) > 0)
    ORDER BY lower(r."sourceId") = ${search} DESC, r.id LIMIT 30`;
  return withRunNames(ctx, runs, 'id');
});

export const tryConstraints = operation(contracts.tryConstraints, (ctx, input) =>
  showDiagnosis(ctx, input, readConstraints(input.text)),
);

function requireModelSettings(): ModelSettings {
  const settings = modelSettings();
  if (settings) return settings;
  throw new Refusal(
    'invalid',
    'No model is set up. The operator sets FAULTLINE_MODEL_URL and FAULTLINE_MODEL_NAME.',
  );
}

export const proposalJob = defineJob({
  kind: 'propose-constraints',
  input: z.object({ text: z.string(), policy: z.string(), runId: z.number().optional() }),
  async run(job, { text, policy, runId }): Promise<ProposalView> {
    job.progress(0, null, 'Asking the model');
    const row = runId && (await db().run.findUnique({ where: { id: runId }, omit: RUN_LABELS }));
    const run = row ? await loadBlindRun(db(), row) : undefined;
    const model = createModelClient({ ...requireModelSettings(), signal: job.signal });
    const given = { policy, run, existing: readConstraints(text) };
    const { constraints, dropped } = await proposeConstraints(model, given).catch((error) => {
      if (!isUnusableReply(error)) throw error;
      throw new Refusal(
        'unavailable',
        `The model's reply could not be used. ${errorMessage(error)}`,
      );
    });
    job.signal.throwIfAborted();
    const added = constraints.length;
    return {
      text: added ? appendConstraints(text, constraints, 'Proposed by a model.') : text,
      added,
      dropped,
    };
  },
});

export const startProposal = operation(
  contracts.startProposal,
  async (ctx, { text, policy, run }) => {
    requireModelSettings();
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

export const getProposal = operation(contracts.getProposal, async (ctx, input) => {
  const job = await findJob(ctx, input.job);
  if (job.kind !== proposalJob.kind) throw new Refusal('not_found', 'There is no such proposal.');
  if (job.status !== 'succeeded')
    throw new Refusal('conflict', job.error ?? 'The model has not answered.');
  return contracts.proposalSchema.parse(job.result);
});
