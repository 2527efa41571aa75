import { recipeSchema } from '@/lib/core/api/batches';
import { formatPercent, plural } from '@/lib/core/format';
import type { Policy } from '@/lib/core/protocol/policy';
import type { LeftOut, LeftOutReason } from '@/lib/core/release/summary';
import { computeAgreement } from '../agreement/reports';
import { currentGuideline, projectTaxonomies } from '../labels/current-guideline';
import { HELD_BACK, RUNS, UNFILTERED, type Table } from '../labels/visibility';
import type { Project } from '../platform/context';
import { Prisma, type Db, type Row } from '../platform/db';
import { toSource } from './read-runs';
import type { ReleaseFacts } from './writer/input';

type Disposition = 'labelled' | 'successful' | LeftOutReason;

/**
 * What a release does with the run `r`. A control (a successful run mixed into a batch) stays out until
 * it is reviewed, since the release would tell its reviewers that it succeeded.
 */
const DISPOSITION = Prisma.sql`CASE
  WHEN r.state = 'excluded' THEN 'excluded'
  WHEN ${HELD_BACK} THEN 'awaitingReview'
  WHEN r.state IN ('agreed', 'single', 'ruled') OR r."finalLabel" -> 'open' IS NOT NULL
    THEN 'labelled'
  WHEN r.state = 'disputed' THEN 'awaitingAdjudication'
  WHEN r.state = 'open' THEN 'awaitingReview'
  WHEN r.outcome = 'succeeded' AND r.purpose <> 'control' THEN 'successful'
  ELSE 'notQueued' END`;

export function releasedRuns(projectId: number): Table<Row.Run> {
  return Prisma.sql`(SELECT * FROM ${UNFILTERED.releasing.runs} r
    WHERE r."projectId" = ${projectId} AND ${DISPOSITION} IN ('labelled', 'successful'))`;
}

type Contents = Record<'labelled' | 'successful' | 'withheld', number> & { leftOut: LeftOut };

/** How many runs a release cut now would hold and leave out. */
export async function countContents(db: Db, projectId: number): Promise<Contents> {
  const rows = await db.$queryRaw<{ disposition: Disposition; runs: number; withheld: number }[]>`
    SELECT ${DISPOSITION} AS disposition, count(*)::int AS runs,
      (count(*) FILTER (WHERE NOT s."mayReshare"))::int AS withheld
    FROM ${UNFILTERED.releasing.runs} r JOIN "Source" s ON s.id = r."sourceKey"
    WHERE r."projectId" = ${projectId} GROUP BY 1`;
  const of = (disposition: Disposition) =>
    rows.find((row) => row.disposition === disposition) ?? { runs: 0, withheld: 0 };
  return {
    labelled: of('labelled').runs,
    successful: of('successful').runs,
    withheld: of('labelled').withheld + of('successful').withheld,
    leftOut: {
      awaitingReview: of('awaitingReview').runs,
      awaitingAdjudication: of('awaitingAdjudication').runs,
      notQueued: of('notQueued').runs,
      excluded: of('excluded').runs,
    },
  };
}

export type ReleaseChoices = Pick<ReleaseFacts, 'name' | 'notes' | 'publication' | 'splits'>;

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

/** A batch under review is described without its strata, which would show where its controls are. */
async function describeBatches(db: Db, project: Project): Promise<ReleaseFacts['batches']> {
  const rows = await db.$queryRaw<(ReleaseFacts['batches'][number] & { inReview: boolean })[]>`
    SELECT b.name, b.recipe, count(r.id)::int AS runs,
      count(*) FILTER (WHERE r.state = 'open') > 0 AS "inReview"
    FROM "Batch" b LEFT JOIN ${UNFILTERED.releasing.runs} r ON r."batchId" = b.id
    WHERE b."projectId" = ${project.id} GROUP BY b.id ORDER BY b.id`;
  return rows.map(({ inReview, ...batch }) => {
    const recipe = recipeSchema.safeParse(batch.recipe).data;
    return inReview && recipe?.controls ? { ...batch, recipe: { ...recipe, strata: [] } } : batch;
  });
}

/** Empty when there is no run to release. */
async function lastChanged(db: Db, projectId: number): Promise<string> {
  const { reviews, rulings } = UNFILTERED.releasing;
  const [row] = await db.$queryRaw<{ at: Date | null }[]>`
    WITH released AS (SELECT id, "createdAt" FROM ${releasedRuns(projectId)} r)
    SELECT greatest(
      (SELECT max("createdAt") FROM released),
      (SELECT max(l."submittedAt") FROM ${reviews} l JOIN released r ON r.id = l."runId"),
      (SELECT max(l."createdAt") FROM ${rulings} l JOIN released r ON r.id = l."runId")) AS at`;
  return row?.at?.toISOString().slice(0, 10) ?? '';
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
    lastChanged: await lastChanged(db, project.id),
    leftOut: (await countContents(db, project.id)).leftOut,
    exclusions: await db.$queryRaw<ReleaseFacts['exclusions']>`
      SELECT "exclusionReason" AS reason, count(*)::int AS runs FROM ${RUNS} r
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
