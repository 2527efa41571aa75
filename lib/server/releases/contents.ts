import type { LeftOut, LeftOutReason } from '@/lib/core/release/left-out';
import { HELD_BACK } from '../labels/visibility';
import { Prisma, type Db } from '../platform/db';

type Fate = 'labelled' | 'successful' | LeftOutReason;

/** What a release does with "Run" r. Its outcome would give away a control that is yet to be reviewed. */
const FATE = Prisma.sql`CASE
  WHEN r.state = 'excluded' THEN 'excluded'
  WHEN ${HELD_BACK} THEN 'awaitingReview'
  WHEN r.state IN ('agreed', 'single', 'ruled') THEN 'labelled'
  WHEN r.state = 'disputed' THEN 'awaitingAdjudication'
  WHEN r.state = 'open' THEN 'awaitingReview'
  WHEN r.outcome = 'succeeded' AND r.purpose <> 'control' THEN 'successful'
  ELSE 'notQueued' END`;

export function releasedSql(projectId: number): Prisma.Sql {
  return Prisma.sql`(r."projectId" = ${projectId} AND ${FATE} IN ('labelled', 'successful'))`;
}

export interface Contents {
  labelled: number;
  successful: number;
  withheld: number;
  leftOut: LeftOut;
}

export async function countContents(db: Db, projectId: number): Promise<Contents> {
  const rows = await db.$queryRaw<{ fate: Fate; runs: number; withheld: number }[]>`
    SELECT ${FATE} AS fate, count(*)::int AS runs,
      (count(*) FILTER (WHERE NOT s."mayReshare"))::int AS withheld
    FROM "Run" r JOIN "Source" s ON s.id = r."sourceKey"
    WHERE r."projectId" = ${projectId} GROUP BY 1`;
  const of = (fate: Fate) => rows.find((row) => row.fate === fate) ?? { runs: 0, withheld: 0 };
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
