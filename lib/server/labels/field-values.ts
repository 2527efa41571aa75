// A run's fields as the viewer may know them, in SQL on `runTable`. Rows, filters, groups, counts
// and strata all use these, so none can tell more than another.
import type { RunField } from '@/lib/core/run-table/fields';
import { isRunField, metadataName, VALUE_LENGTH } from '@/lib/core/run-table/keys';
import { LENGTH_LIMITS } from '@/lib/core/trace/length';
import { Prisma } from '../platform/db';
import { blindSql, gradingShownSql, maskedRuns, tagsOf, type Viewer } from './visibility';

/** What the expressions below select from: the project's runs `r` and their batches `b`. */
export const runTable = (viewer: Viewer): Prisma.Sql =>
  Prisma.sql`${maskedRuns(viewer)} r LEFT JOIN "Batch" b ON b.id = r."batchId"`;

export function fieldsSql(viewer: Viewer): Record<RunField, Prisma.Sql> {
  const withheld = viewer.project.policy.showOutcome
    ? Prisma.sql`b."hideOutcome"`
    : Prisma.sql`TRUE`;
  return {
    benchmark: Prisma.sql`r.benchmark`,
    model: Prisma.sql`r.model`,
    taskCategory: Prisma.sql`r."taskCategory"`,
    outcome: Prisma.sql`CASE WHEN ${withheld} AND ${blindSql(viewer)}
      THEN 'hidden' ELSE r.outcome::text END`,
    length: Prisma.sql`CASE WHEN r."stepCount" <= ${LENGTH_LIMITS.short} THEN 'short'
      WHEN r."stepCount" <= ${LENGTH_LIMITS.medium} THEN 'medium' ELSE 'long' END`,
    state: Prisma.sql`coalesce(r.state::text, 'hidden')`,
    class: Prisma.sql`r."finalClass"`,
    batch: Prisma.sql`b.name`,
  };
}

/** Metadata can give the outcome or the reference away, so it is null where either is hidden. */
export const metadataSql = ({ project }: Viewer): Prisma.Sql =>
  Prisma.sql`(CASE WHEN ${gradingShownSql(project)} THEN r.metadata END)`;

const COLUMNS = new Map([
  ['task', Prisma.sql`r."taskId"`],
  ['trial', Prisma.sql`r.trial`],
  ['agent', Prisma.sql`r.agent`],
]);

/**
 * A run's values of a built-in field or a metadata key, as `text[]`. It is empty for a run with
 * none. A run with several tags, or a list under the key, has several, and counts for each:
 *
 *   SELECT value, count(*) FROM ${runTable(viewer)}, unnest(${valuesSql(viewer, key)}) value GROUP BY 1
 */
export function valuesSql(viewer: Viewer, key: string): Prisma.Sql {
  const cut = (text: Prisma.Sql): Prisma.Sql => Prisma.sql`left(${text}, ${VALUE_LENGTH}::int)`;
  const column = isRunField(key) ? fieldsSql(viewer)[key] : COLUMNS.get(key);
  if (column) return Prisma.sql`array_remove(ARRAY[${cut(column)}], NULL)`;
  if (key === 'tag') {
    return Prisma.sql`ARRAY(
      SELECT DISTINCT tag.name FROM ${tagsOf(viewer)} tag WHERE tag."runId" = r.id ORDER BY 1)`;
  }
  return Prisma.sql`ARRAY(SELECT DISTINCT ${cut(Prisma.sql`item #>> '{}'`)}
    FROM jsonb_path_query(${metadataSql(viewer)} -> ${metadataName(key)}::text, 'lax $[*]') item
    WHERE item <> 'null'::jsonb)`;
}

/** The run has this value under the key, or with null has none. */
export function hasValueSql(viewer: Viewer, key: string, value: string | null): Prisma.Sql {
  const values = valuesSql(viewer, key);
  return value === null
    ? Prisma.sql`cardinality(${values}) = 0`
    : Prisma.sql`left(${value}::text, ${VALUE_LENGTH}::int) = ANY(${values})`;
}
