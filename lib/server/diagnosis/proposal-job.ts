import { z } from 'zod';
import type { ProposalView } from '@/lib/core/api/diagnosis';
import { appendConstraints } from '@/lib/core/constraints/append';
import { readConstraints } from '@/lib/core/constraints/parse';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { proposeConstraints } from '@/lib/eval/diagnosis/propose';
import { createModelClient } from '@/lib/eval/model/client';
import { isUnusableReply } from '@/lib/eval/model/reply';
import { modelSettings, type ModelSettings } from '@/lib/eval/model/settings';
import { db } from '../platform/db';
import { defineJob } from '../platform/jobs/define-job';
import { loadBlindRun } from './load-blind-run';

export function operatorsModel(): ModelSettings {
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
    const row = runId && (await db().run.findUnique({ where: { id: runId } }));
    const run = row ? await loadBlindRun(db(), row) : undefined;
    const model = createModelClient(operatorsModel());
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
