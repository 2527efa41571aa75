import * as contracts from '@/lib/core/api/drafts';
import { Refusal } from '@/lib/core/errors';
import { findRun } from '../labels/find-run';
import { readDraft, writeDraft } from '../platform/drafts';
import { operation } from '../platform/operation';
import { projectPlace, rulingPlace } from './draft-places';

export const getProjectDraft = operation(contracts.getProjectDraft, async (ctx, { subject }) => {
  const place = await projectPlace(ctx, subject);
  return { ...(await readDraft(ctx, place)), start: place.start };
});

export const saveProjectDraft = operation(contracts.saveProjectDraft, async (ctx, input) => {
  const { subject } = input;
  const { data: draft, error } = contracts.PROJECT_DRAFTS[subject].safeParse(input.draft);
  if (!draft) {
    const fields = error.issues.map(({ path }) => path.join('.')).slice(0, 5);
    throw new Refusal(
      'invalid',
      `The draft was not saved. These fields are missing, too long or of the wrong type: ${fields.join(', ')}.`,
    );
  }
  await ctx.audit({ detail: { subject } });
  return writeDraft(ctx, await projectPlace(ctx, subject), { ...input, draft });
});

export const saveRulingDraft = operation(contracts.saveRulingDraft, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  await ctx.audit({ runId: run.id });
  return writeDraft(ctx, rulingPlace(run), input);
});
