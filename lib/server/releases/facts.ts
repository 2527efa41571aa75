import { recipeSchema } from '@/lib/core/api/batches';
import { formatPercent, plural } from '@/lib/core/format';
import type { Policy } from '@/lib/core/protocol/policy';
import { computeAgreement } from '../agreement/reports';
import { currentGuideline, projectTaxonomies } from '../labels/current-guideline';
import type { Project } from '../platform/context';
import type { Db } from '../platform/db';
import { countContents } from './contents';
import { toSource } from './read-runs';
import type { ReleaseFacts } from './writer/input';

export type ReleaseChoices = Pick<ReleaseFacts, 'name' | 'notes' | 'splits'>;

function describePolicy(policy: Policy): Record<string, string> {
  const yesNo = (on: boolean): string => (on ? 'yes' : 'no');
  return {
    'Reviewers of a run, unless its batch says otherwise': String(policy.reviewers),
    'Share of runs with more than one': formatPercent(policy.overlap),
    'Tolerance between agreeing steps': plural(policy.tolerance, 'step'),
    'Reviewers saw the reference answer': yesNo(policy.showReference),
    'Reviewers saw the outcome': yesNo(policy.showOutcome),
    'Consensus rulings allowed': yesNo(policy.consensus),
    'Share of agreed runs spot-checked': formatPercent(policy.spotCheck),
  };
}

/** Set against the table of runs, a batch's strata show where its controls are. */
async function describeBatches(db: Db, project: Project): Promise<ReleaseFacts['batches']> {
  const rows = await db.$queryRaw<(ReleaseFacts['batches'][number] & { inReview: boolean })[]>`
    SELECT b.name, b.recipe, count(r.id)::int AS runs,
      count(*) FILTER (WHERE r.state = 'open') > 0 AS "inReview"
    FROM "Batch" b LEFT JOIN "Run" r ON r."batchId" = b.id
    WHERE b."projectId" = ${project.id} GROUP BY b.id ORDER BY b.id`;
  return rows.map(({ inReview, ...batch }) => {
    const recipe = recipeSchema.safeParse(batch.recipe).data;
    return inReview && recipe?.controls ? { ...batch, recipe: { ...recipe, strata: [] } } : batch;
  });
}

export async function releaseFacts(
  db: Db,
  project: Project,
  choices: ReleaseChoices,
): Promise<ReleaseFacts> {
  const where = { projectId: project.id };
  const { version, text } = await currentGuideline(db, project.id);
  const taxonomies = await projectTaxonomies(db, project.id);
  return {
    ...choices,
    project: project.name,
    leftOut: (await countContents(db, project.id)).leftOut,
    exclusions: await db.$queryRaw<ReleaseFacts['exclusions']>`
      SELECT "exclusionReason" AS reason, count(*)::int AS runs FROM "Run"
      WHERE "projectId" = ${project.id} AND "exclusionReason" IS NOT NULL
      GROUP BY 1 ORDER BY 2 DESC, "exclusionReason" COLLATE "C"`,
    sources: (await db.source.findMany({ where })).map((row) => toSource(row)),
    batches: await describeBatches(db, project),
    policy: describePolicy(project.policy),
    guideline: { version, text },
    taxonomies: [...new Map(taxonomies.map((each) => [JSON.stringify(each), each])).values()],
    agreement: await computeAgreement({ db, project, userId: null, roles: ['lead'] }),
  };
}
