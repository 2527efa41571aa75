import { closedSql, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';

/**
 * From and where: each label `l` with an unseen explanation that the viewer may read, and its run
 * `r`. A review that was revised without the explanation has none left.
 */
export function unseenLabelsSql(viewer: Viewer): Prisma.Sql {
  const flagged = Prisma.sql`"projectId" = ${viewer.project.id} AND "unseenReason"`;
  return Prisma.sql`FROM (
      SELECT 'review' AS kind, id, "runId", answer FROM "Review" WHERE ${flagged}
      UNION ALL SELECT 'ruling', id, "runId", answer FROM "Ruling" WHERE ${flagged}) l
    JOIN "Run" r ON r.id = l."runId"
    WHERE ${closedSql(viewer)} AND l.answer->>'reason' <> '' AND l.answer->'steps' <> '[]'`;
}
