import { closedSql, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';

/** Runs "Run" r whose final label the viewer may see and corrects the decisive step. */
export function replayableSql(viewer: Viewer): Prisma.Sql {
  return Prisma.sql`(${closedSql(viewer)} AND r."finalVerdict" = 'decisive'
    AND (r."finalLabel" #>> '{correction,step}')::int = r."finalStep")`;
}
