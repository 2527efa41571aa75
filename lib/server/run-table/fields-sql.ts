import type { RunScope } from '@/lib/core/api/run-table';
import { RUN_FIELDS, type RunField } from '@/lib/core/campaign/fields';
import { LENGTH_LIMITS } from '@/lib/core/trace/length';
import { behindSql } from '../dashboard/behind-sql';
import { blindSql, closedSql, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { searchSql } from '../search/search-runs';

/** What the expressions below select from. */
export const RUNS = Prisma.sql`"Run" r LEFT JOIN "Batch" b ON b.id = r."batchId"`;

/**
 * Each field as the viewer may know it. Rows, filters, counts and strata all use these, so none
 * can tell more than another.
 */
export function fieldsSql(viewer: Viewer): Record<RunField, Prisma.Sql> {
  const blind = blindSql(viewer);
  const withheld = viewer.project.policy.showOutcome
    ? Prisma.sql`b."hideOutcome"`
    : Prisma.sql`TRUE`;
  return {
    benchmark: Prisma.sql`r.benchmark`,
    model: Prisma.sql`r.model`,
    taskCategory: Prisma.sql`r."taskCategory"`,
    outcome: Prisma.sql`CASE WHEN ${withheld} AND ${blind} THEN 'hidden' ELSE r.outcome::text END`,
    length: Prisma.sql`CASE WHEN r."stepCount" <= ${LENGTH_LIMITS.short} THEN 'short'
      WHEN r."stepCount" <= ${LENGTH_LIMITS.medium} THEN 'medium' ELSE 'long' END`,
    state: Prisma.sql`CASE WHEN ${blind} THEN 'hidden' ELSE r.state::text END`,
    class: Prisma.sql`CASE WHEN ${closedSql(viewer)} THEN r."finalClass" END`,
    batch: Prisma.sql`b.name`,
  };
}

/** On `RUNS`: the project's runs that a filter and a selection leave. */
export async function scopeSql(
  viewer: Viewer,
  { filter = {}, runs }: RunScope,
): Promise<Prisma.Sql> {
  const fields = fieldsSql(viewer);
  const conditions = [
    Prisma.sql`r."projectId" = ${viewer.project.id}`,
    ...RUN_FIELDS.filter((field) => filter[field] !== undefined).map(
      (field) => Prisma.sql`${fields[field]} = ${filter[field]}`,
    ),
    ...(await behindSql(viewer, filter)),
  ];
  if (runs) conditions.push(Prisma.sql`r.digest = ANY(${runs}::text[])`);
  const filtered = Prisma.join(conditions, ' AND ');
  if (!filter.q) return filtered;
  // The CASE keeps the search from reading runs that the filters rule out.
  return Prisma.sql`r."projectId" = ${viewer.project.id}
    AND CASE WHEN ${filtered} THEN ${await searchSql(viewer, filter.q)} END`;
}
