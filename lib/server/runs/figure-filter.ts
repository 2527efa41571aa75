import { POSITION_BINS } from '@/lib/core/dashboard/corpus';
import type { FigureFilter } from '@/lib/core/dashboard/figure-filter';
import { startSetSchema } from '@/lib/core/insights/run-sets';
import { disputeKindsOf, IN_CORPUS, POSITION } from '../agreement/dashboard';
import {
  daySql,
  inArmsSql,
  memberReviews,
  memberRulings,
  recentSince,
  SECONDS,
} from '../agreement/load-activity';
import { requireNames } from '../agreement/load-records';
import {
  closedRuns,
  countedInModesSql,
  diagnosesOf,
  flaggedRuns,
  inModeSql,
  type Viewer,
} from '../labels/visibility';
import { Prisma } from '../platform/db';
import { shareFilterSql } from './share-filter';
import { inStartSetSql } from './start-sets';
import { TASK_KEY } from './task-sets';

const FAILURE = Prisma.sql`${IN_CORPUS} AND r."finalVerdict" IN ('decisive', 'compound')`;
const LABELS: Record<NonNullable<FigureFilter['label']>, Prisma.Sql> = {
  any: Prisma.sql`r."finalVerdict" IS NOT NULL`,
  corpus: IN_CORPUS,
  compound: Prisma.sql`${IN_CORPUS} AND r."finalVerdict" = 'compound'`,
  decisive: Prisma.sql`${IN_CORPUS} AND r."finalVerdict" = 'decisive'`,
  early: Prisma.sql`${IN_CORPUS} AND ${POSITION} < ${POSITION_BINS / 2}::int`,
  failure: FAILURE,
  unclassed: Prisma.sql`${FAILURE} AND r."finalClass" IS NULL`,
};

/** The methods of the panel `d`, a row of diagnoses, did not all name the same step. */
export const IS_SPLIT = Prisma.sql`(SELECT count(DISTINCT vote->'step') > 1
  FROM jsonb_array_elements(d.label->'votes') vote)`;

const given = (conditions: (Prisma.Sql | false | undefined | '')[]): Prisma.Sql[] =>
  conditions.filter((condition) => typeof condition === 'object');

async function reviewConditions(viewer: Viewer, filter: FigureFilter): Promise<Prisma.Sql[]> {
  const { reviewedOn, reviewer, review } = filter;
  if (reviewer !== undefined) requireNames(viewer);
  return given([
    reviewedOn && Prisma.sql`${daySql(Prisma.sql`v."submittedAt"`)} = ${reviewedOn}::text::date`,
    reviewer !== undefined && Prisma.sql`v."userId" = ${reviewer}`,
    review === 'timed' && Prisma.sql`${SECONDS} IS NOT NULL`,
    review === 'recent' && Prisma.sql`v."submittedAt" > ${recentSince()}`,
    (review === 'assisted' || review === 'blind') &&
      Prisma.sql`r."closedAt" IS NOT NULL AND v.assisted = ${review === 'assisted'}
        AND ${(await inArmsSql(viewer)) ?? Prisma.sql`FALSE`}`,
  ]);
}

/** Narrows the table of runs to those that a dashboard figure counted, by the figure's own SQL. */
export async function figureFilterSql(viewer: Viewer, filter: FigureFilter): Promise<Prisma.Sql[]> {
  const { label, position, unstated, reason, ruledOn } = filter;
  const allOf = (conditions: Prisma.Sql[]): Prisma.Sql => Prisma.join(conditions, ' AND ');
  const review = await reviewConditions(viewer, filter);
  const outcome = given([
    label && LABELS[label],
    position && Prisma.sql`${POSITION} = ${Number(position)}::int`,
    reason && Prisma.sql`r.state = 'disputed' AND ${reason} = ANY(r."disputeReasons")`,
  ]);
  return given([
    unstated &&
      (unstated === 'model' ? Prisma.sql`r.model IS NULL` : Prisma.sql`r.benchmark IS NULL`),
    filter.taskKey !== undefined && Prisma.sql`${TASK_KEY} = ${filter.taskKey}`,
    filter.start && (await inStartSetSql(viewer, startSetSchema.parse(JSON.parse(filter.start)))),
    outcome.length > 0 &&
      Prisma.sql`r.id IN (SELECT id FROM ${closedRuns(viewer)} r WHERE ${allOf(outcome)})`,
    filter.flagged &&
      Prisma.sql`r.id IN (SELECT "runId" FROM ${flaggedRuns(viewer, filter.flagged)} f)`,
    ruledOn &&
      Prisma.sql`r.id IN (SELECT "runId" FROM ${memberRulings(viewer)}
        WHERE ${daySql(Prisma.sql`g."createdAt"`)} = ${ruledOn}::text::date)`,
    filter.disputeKind &&
      Prisma.sql`r.id IN (SELECT id FROM ${disputeKindsOf(viewer)} k WHERE kind = ${filter.disputeKind})`,
    filter.votes &&
      Prisma.sql`r.id IN (SELECT "runId" FROM ${diagnosesOf(viewer)} d WHERE ${IS_SPLIT})`,
    filter.mode && inModeSql(viewer, filter.mode),
    filter.counted &&
      Prisma.sql`${countedInModesSql(viewer)} AND r.outcome::text = ${filter.counted}`,
    ...(await shareFilterSql(viewer, filter)),
    review.length > 0 &&
      Prisma.sql`r.id IN (SELECT "runId" FROM ${memberReviews(viewer)} WHERE ${allOf(review)})`,
  ]);
}
