import * as contracts from '@/lib/core/api/guidelines';
import { Refusal } from '@/lib/core/errors';
import { taxonomyProblem, withClassIds } from '@/lib/core/guidelines/edit-taxonomy';
import { defaultClass } from '@/lib/core/labels/compare-classes';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { TAXONOMY_PRESETS } from '@/lib/core/labels/taxonomy-presets';
import { sameData } from '@/lib/core/same-data';
import { projectPlace } from '../drafts/draft-places';
import { submitDraft } from '../drafts/draft-store';
import { settleRuns } from '../labels/settle-runs';
import type { ProjectContext } from '../platform/context';
import { json } from '../platform/db';
import { operation } from '../platform/operation';
import { currentGuideline, projectTaxonomies } from './current-guideline';
import { markRead } from './versions';

/** Runs with a label in a class that the new taxonomy maps differently. Call before storing it. */
async function remappedRuns({ db, project }: ProjectContext, next: Taxonomy): Promise<number[]> {
  const before = await projectTaxonomies(db, project.id);
  const remapped = next.classes
    .map(({ id }) => id)
    .filter((failureClass) => {
      const answer = { failureClass, taxonomy: next.id };
      return defaultClass(answer, before) !== defaultClass(answer, [next, ...before]);
    });
  const rows = await db.$queryRaw<{ runId: number }[]>`
    SELECT "runId" FROM "Review" WHERE "projectId" = ${project.id}
      AND taxonomy = ${next.id} AND "failureClass" = ANY(${remapped}::text[])
    UNION SELECT "runId" FROM "Ruling" WHERE "projectId" = ${project.id}
      AND answer->>'taxonomy' = ${next.id} AND answer->>'failureClass' = ANY(${remapped}::text[])`;
  return rows.map((row) => row.runId);
}

export const publishGuideline = operation(
  contracts.publishGuideline,
  async (ctx, input) => {
    const { db, project } = ctx;
    const { text, note, baseVersion } = input;
    const used = [...(await projectTaxonomies(db, project.id)), ...TAXONOMY_PRESETS];
    const earlier = used.filter(({ id }) => id === input.taxonomy.id);
    const taxonomy = { ...input.taxonomy, classes: withClassIds(input.taxonomy.classes, earlier) };
    const problem = taxonomyProblem(taxonomy);
    if (problem) throw new Refusal('invalid', problem);

    const current = await currentGuideline(db, project.id);
    await submitDraft(ctx, await projectPlace(ctx, 'guideline'), input);
    if (current.version !== baseVersion) {
      throw new Refusal(
        'conflict',
        `This edit started from version ${baseVersion}, but the guideline is now at version ${current.version}. Nothing was published.`,
      );
    }
    if (text === current.text && sameData(taxonomy, current.taxonomy)) {
      throw new Refusal('invalid', 'Neither the text nor the classes have changed.');
    }

    const affected = await remappedRuns(ctx, taxonomy);
    const version = current.version + 1;
    await db.guideline.create({
      data: { projectId: project.id, version, text, taxonomy: json(taxonomy), note },
    });
    await settleRuns(db, project, affected);
    if (ctx.userId !== null) await markRead(ctx, ctx.userId, version);
    await ctx.audit({ detail: { version } });
    return { version };
  },
  { lock: 'alone' },
);
