import type { BatchDesign, Recipe } from '@/lib/core/api/batches';
import { drawSample, seededOrder, type Candidate } from '@/lib/core/batches/sample';
import { Refusal } from '@/lib/core/errors';
import { formatCount } from '@/lib/core/format';
import { can } from '@/lib/core/protocol/permissions';
import { blindSql, OPEN_RUNS, UNFILTERED, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { fieldsSql, runTable, scopeSql } from '../runs/list-runs';
import { mayAskSql } from './change-runs';

const MOST_STRATA = 500;

/** A batch may take the run. */
const FREE = Prisma.sql`(r."batchId" IS NULL AND r.purpose = 'corpus'
  AND r."exclusionReason" IS NULL AND NOT r."everPinned")`;

type Drawable = Candidate & { key: number };

export interface BatchPlan {
  recipe: Recipe;
  runs: { key: number; control: boolean; reviews: number }[];
  controlsShort: number;
}

async function loadPopulation(viewer: Viewer, design: BatchDesign): Promise<Drawable[]> {
  const fields = fieldsSql(viewer);
  const values = design.stratifyBy.map((field) => fields[field]);
  return viewer.db.$queryRaw<Drawable[]>`
    SELECT r.id AS key, r.digest AS id,
      jsonb_build_array(${values.length ? Prisma.join(values) : Prisma.empty}) AS stratum
    FROM ${runTable(viewer)} WHERE ${FREE} AND (${design.includeSucceeded}::boolean OR r.outcome <> 'succeeded')
      AND ${await scopeSql(viewer, design)}`;
}

/** Controls are like the sample in all that an annotator can see, so that they do not stand out. */
async function loadControls(viewer: Viewer, design: BatchDesign): Promise<Drawable[]> {
  const { benchmark, model, taskCategory, length, q } = design.filter ?? {};
  const filter = { benchmark, model, taskCategory, length, q };
  return viewer.db.$queryRaw<Drawable[]>`
    SELECT r.id AS key, r.digest AS id, '[]'::jsonb AS stratum FROM ${runTable(viewer)}
    WHERE ${FREE} AND r.outcome = 'succeeded' AND r."reviewsWanted" = 0 AND r."closedAt" IS NULL
      AND ${await scopeSql(viewer, { filter })}`;
}

/**
 * How many runs end up with each number of reviewers. A preview ignores the reviews already made on
 * runs that the viewer is blind to. A real draw counts them, since it closes a run that has enough.
 */
function countReviewers(
  viewer: Viewer,
  runs: BatchPlan['runs'],
  forReal: boolean,
): Promise<NonNullable<Recipe['got']>> {
  return viewer.db.$queryRaw`
    SELECT CASE WHEN NOT ${forReal}::boolean AND ${blindSql(viewer)} THEN drawn.reviews
        WHEN ${mayAskSql(Prisma.sql`drawn.reviews`)} THEN greatest(drawn.reviews, r."reviewsIn")
        ELSE r."reviewsIn" END AS reviewers,
      count(*)::int AS runs
    FROM jsonb_to_recordset(${JSON.stringify(runs)}::jsonb) AS drawn(key int, reviews int)
    JOIN ${UNFILTERED.bulkChange.runs} r ON r.id = drawn.key GROUP BY 1 ORDER BY 1 DESC`;
}

/** The whole draw, which a preview shows and drawing stores. */
export async function planBatch(
  viewer: Viewer,
  design: BatchDesign,
  { forReal = false } = {},
): Promise<BatchPlan> {
  const { project: _project, runs: selection, filter = {}, ...settings } = design;
  const population = await loadPopulation(viewer, design);
  const { sample, strata } = drawSample(population, design);
  if (strata.length > MOST_STRATA) {
    throw new Refusal(
      'invalid',
      `These fields make ${formatCount(strata.length)} strata, and a batch can have ${MOST_STRATA}. Stratify by fewer.`,
    );
  }

  const asked = Math.round(design.controlShare * sample.length);
  const sampled = new Set(sample.map(({ id }) => id));
  const successes = asked > 0 ? await loadControls(viewer, design) : [];
  const controls = seededOrder(successes, `controls:${design.seed}`)
    .filter(({ id }) => !sampled.has(id))
    .slice(0, asked);

  const all = seededOrder([...sample, ...controls], `overlap:${design.seed}`);
  const overlapping = Math.round(design.overlap * all.length);
  const runs = all.map(({ id, key }, at) => ({
    key,
    control: !sampled.has(id),
    reviews: at < overlapping ? design.reviewers : 1,
  }));
  return {
    controlsShort: asked - controls.length,
    runs,
    recipe: {
      version: 1,
      ...settings,
      filter,
      selected: selection?.length,
      population: population.length,
      drawn: sample.length,
      controls: controls.length,
      got: await countReviewers(viewer, runs, forReal),
      strata: design.stratifyBy.length ? strata : [],
    },
  };
}

/**
 * Someone who reviews gets no strata: compared with the table of runs, they reveal the controls. Nor
 * do they learn that the runs were chosen by a panel's votes, which are labels.
 */
export function recipeSeenBy({ roles }: Viewer, recipe: Recipe): Recipe {
  if (!can(roles, 'review')) return recipe;
  const { votes: _votes, modelSaid: _model, peopleSaid: _people, ...filter } = recipe.filter;
  return { ...recipe, filter, strata: recipe.controls > 0 ? [] : recipe.strata };
}

/** The run is in no batch, and no member has worked on it. */
const UNSTARTED = Prisma.sql`(${FREE}
  AND NOT EXISTS (SELECT 1 FROM "Assignment" a WHERE a."runId" = r.id AND a.state = 'active')
  AND NOT EXISTS (SELECT 1 FROM ${UNFILTERED.whoReviewed} v
    WHERE v."runId" = r.id AND v."userId" IS NOT NULL))`;

/** The unstarted runs in the queue, among those that meet a condition. */
export async function unstartedRuns({ db, project }: Viewer, among: Prisma.Sql): Promise<number[]> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT r.id FROM ${OPEN_RUNS} r WHERE r."projectId" = ${project.id} AND ${UNSTARTED} AND ${among}`;
  return rows.map(({ id }) => id);
}

/** The unstarted runs that a plan leaves in the queue. */
export function othersQueued(viewer: Viewer, plan: BatchPlan): Promise<number[]> {
  return unstartedRuns(viewer, Prisma.sql`r.id <> ALL(${plan.runs.map(({ key }) => key)}::int[])`);
}
