import * as contracts from '@/lib/core/api/diagnosis';
import { readConstraints } from '@/lib/core/constraints/parse';
import { Refusal } from '@/lib/core/errors';
import { modelSettings } from '@/lib/eval/model/settings';
import { submitDraft } from '../platform/drafts';
import { operation } from '../platform/operation';
import { latestConstraints } from './current-constraints';
import { projectPlace } from './drafts';

export const getConstraints = operation(contracts.getConstraints, async ({ db, project }) => ({
  ...(await latestConstraints(db, project.id)),
  hasModel: modelSettings() !== null,
}));

export const saveConstraints = operation(
  contracts.saveConstraints,
  async (ctx, input) => {
    const constraints = readConstraints(input.text).constraints.length;
    const projectId = ctx.project.id;
    const latest = await latestConstraints(ctx.db, projectId);
    await submitDraft(ctx, await projectPlace(ctx, 'constraints'), input);
    if (latest.text === input.text) return { revision: latest.revision, constraints };
    if ((input.basedOn ?? latest.revision) !== latest.revision) {
      throw new Refusal(
        'conflict',
        'Someone else has saved constraints since you opened these. Nothing was saved.',
      );
    }
    const revision = latest.revision + 1;
    await ctx.db.constraintFile.create({ data: { projectId, revision, text: input.text } });
    await ctx.audit({ detail: { revision, constraints } });
    return { revision, constraints };
  },
  { lock: 'turn' },
);
