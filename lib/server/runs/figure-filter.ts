import type { Behind } from '@/lib/core/dashboard/behind';
import { POSITION_BINS } from '@/lib/core/dashboard/corpus';
import {
  inArmsSql,
  MEMBER_REVIEW,
  MEMBER_RULING,
  RECENT,
  SECONDS,
} from '../agreement/load-activity';
import { IN_CORPUS, POSITION } from '../agreement/load-corpus';
import { requireNames } from '../agreement/load-records';
import { closedSql, visibleSql, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';

const FAILURE = Prisma.sql`${IN_CORPUS} AND r."finalVerdict" IN ('decisive', 'compound')`;
const LABELS: Record<NonNullable<Behind['label']>, Prisma.Sql> = {
  any: Prisma.sql`r."finalVerdict" IS NOT NULL`,
  corpus: IN_CORPUS,
  compound: Prisma.sql`${IN_CORPUS} AND r."finalVerdict" = 'compound'`,
  decisive: Prisma.sql`${IN_CORPUS} AND r."finalVerdict" = 'decisive'`,
  early: Prisma.sql`${IN_CORPUS} AND ${POSITION} < ${POSITION_BINS / 2}::int`,
  failure: FAILURE,
  unclassed: Prisma.sql`${FAILURE} AND r."finalClass" IS NULL`,
};

const given = (conditions: (Prisma.Sql | false | undefined | '')[]): Prisma.Sql[] =>
  conditions.filter((condition) => typeof condition === 'object');

async function reviewConditions(viewer: Viewer, filter: Behind): Promise<Prisma.Sql[]> {
  const { reviewedOn, reviewer, review } = filter;
  if (reviewer !== undefined) requireNames(viewer);
  return given([
    reviewedOn && Prisma.sql`v."submittedAt"::date = ${reviewedOn}::text::date`,
    reviewer !== undefined && Prisma.sql`v."userId" = ${reviewer}`,
    review === 'timed' && Prisma.sql`${SECONDS} IS NOT NULL`,
    review === 'recent' && Prisma.sql`v."submittedAt" > ${RECENT}`,
    (review === 'assisted' || review === 'blind') &&
      Prisma.sql`r."closedAt" IS NOT NULL AND v.assisted = ${review === 'assisted'}
        AND ${(await inArmsSql(viewer)) ?? Prisma.sql`FALSE`}`,
  ]);
}

/** On "Run" r: the runs behind a figure, by the same conditions that the figure is counted with. */
export async function behindSql(viewer: Viewer, filter: Behind): Promise<Prisma.Sql[]> {
  const { label, position, unstated, reason, ruledOn } = filter;
  const [visible, closed] = [visibleSql(viewer), closedSql(viewer)];
  const review = await reviewConditions(viewer, filter);
  return given([
    label && Prisma.sql`${closed} AND ${LABELS[label]}`,
    position && Prisma.sql`${closed} AND ${POSITION} = ${Number(position)}::int`,
    unstated &&
      (unstated === 'model' ? Prisma.sql`r.model IS NULL` : Prisma.sql`r.benchmark IS NULL`),
    reason &&
      Prisma.sql`${closed} AND r.state = 'disputed' AND ${reason} = ANY(r."disputeReasons")`,
    ruledOn &&
      Prisma.sql`${visible} AND EXISTS (SELECT 1 FROM "Ruling" g WHERE g."runId" = r.id
        AND ${MEMBER_RULING} AND g."createdAt"::date = ${ruledOn}::text::date)`,
    review.length > 0 &&
      Prisma.sql`${visible} AND EXISTS (SELECT 1 FROM "Review" v WHERE v."runId" = r.id
        AND ${MEMBER_REVIEW} AND ${Prisma.join(review, ' AND ')})`,
  ]);
}
