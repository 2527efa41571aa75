import type { RunScope } from '@/lib/core/api/run-table';
import * as contracts from '@/lib/core/api/run-table';
import { Refusal } from '@/lib/core/errors';
import { taskSetSchema } from '@/lib/core/insights/run-sets';
import { RUN_FIELDS, tableValueName, valueName, type RunField } from '@/lib/core/run-table/fields';
import { wantedValues } from '@/lib/core/run-table/keys';
import { projectTaxonomies } from '../labels/current-guideline';
import { findRun } from '../labels/find-run';
import { withRunNames } from '../labels/run-names';
import { RETIRED } from '../labels/superseded';
import { blindSql, visibleSql, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { fieldsSql, hasValueSql, runTable, valuesSql } from '../labels/field-values';
import { figureFilterSql } from './figure-filter';
import { firstHits, searchSql } from './search';
import { inTaskSetSql } from './task-sets';

// Whatever selects from `chosenRuns` needs these too.
export { fieldsSql, runTable };

/** The runs that a filter chooses, to stand after FROM. More conditions can follow with AND. */
export async function chosenRuns(viewer: Viewer, filter: contracts.RunFilter): Promise<Prisma.Sql> {
  return Prisma.sql`${runTable(viewer)} WHERE ${await scopeSql(viewer, { filter })}`;
}

async function taskSetSql(viewer: Viewer, text: string): Promise<Prisma.Sql> {
  const set = taskSetSchema.parse(JSON.parse(text));
  const among = contracts.runFilterSchema.safeParse(set.among ?? {}).data;
  if (!among) throw new Refusal('invalid', 'tasks: its `among` is not a filter of runs.');
  return inTaskSetSql(viewer, await chosenRuns(viewer, among), set);
}

/** The condition on `runTable` for a filter and a selection. */
export async function scopeSql(
  viewer: Viewer,
  { filter = {}, runs }: RunScope,
): Promise<Prisma.Sql> {
  const fields = fieldsSql(viewer);
  const conditions = [
    Prisma.sql`TRUE`,
    ...RUN_FIELDS.filter((field) => filter[field] !== undefined).map(
      (field) => Prisma.sql`${fields[field]} = ${filter[field]}`,
    ),
    ...wantedValues(filter).map(([key, value]) => hasValueSql(viewer, key, value)),
    ...(await figureFilterSql(viewer, filter)),
  ];
  if (filter.tasks) conditions.push(await taskSetSql(viewer, filter.tasks));
  if (runs) conditions.push(Prisma.sql`r.digest = ANY(${runs}::text[])`);
  else if (filter.state !== 'excluded') conditions.push(Prisma.sql`NOT ${RETIRED}`);
  const filtered = Prisma.join(conditions, ' AND ');
  if (!filter.q) return filtered;
  // The CASE keeps the search from reading runs that the filters rule out.
  return Prisma.sql`CASE WHEN ${filtered} THEN ${await searchSql(viewer, filter.q)} END`;
}

/**
 * The columns to sort by. Sources often keep their successes together, so the order of import would
 * reveal a hidden outcome. Such runs come last, in the order of their digests.
 */
export function orderSql(viewer: Viewer, sort: contracts.RunSort): Prisma.Sql {
  const byLength = { oldest: 0, newest: 0, longest: -1, shortest: 1 }[sort];
  return Prisma.sql`r."stepCount" * ${byLength}::int AS length,
    CASE WHEN ${fieldsSql(viewer).outcome} = 'hidden' THEN ${2 ** 31 - 1}::int
      ELSE r.id * ${sort === 'newest' ? -1 : 1}::int END AS place, r.digest`;
}

type StoredRow = Omit<contracts.TableRow, 'id' | 'runName' | 'className' | 'hit'> & {
  id: number;
  digest: string;
  class: string | null;
};

function loadRows(viewer: Viewer, ids: number[]): Promise<StoredRow[]> {
  const fields = fieldsSql(viewer);
  const visible = visibleSql(viewer);
  return viewer.db.$queryRaw<StoredRow[]>`
    SELECT r.id, r.digest, r."sourceId", left(r.task, 300) AS task, r.benchmark, r.model,
      r."taskCategory", r."stepCount", b.name AS batch, ${valuesSql(viewer, 'tag')} AS tags,
      ${fields.outcome} AS outcome, ${fields.state} AS state, ${fields.class} AS class,
      CASE WHEN ${visible} THEN r.purpose::text END AS purpose,
      CASE WHEN ${visible} THEN r."reviewsWanted" END AS "reviewsWanted",
      r."reviewsIn", r."finalStep", r."finalVerdict", r."finalLabel" -> 'steps' AS "finalSteps"
    FROM ${runTable(viewer)}
    WHERE r.id = ANY(${ids}::int[]) ORDER BY array_position(${ids}::int[], r.id)`;
}

export const listRuns = operation(contracts.listRuns, async (ctx, input) => {
  const { project: _project, sort, cursor, limit, ...filter } = input;
  const order = orderSql(ctx, sort);
  const pastCursor = cursor
    ? Prisma.sql`(length, place, digest) > (
        SELECT ${order} FROM ${runTable(ctx)} WHERE r.id = ${(await findRun(ctx, cursor)).id})`
    : Prisma.sql`TRUE`;
  const [found] = await ctx.db.$queryRaw<{ total: number; hidden: number; ids: number[] }[]>`
    WITH matched AS MATERIALIZED (
      SELECT r.id, ${order}, ${blindSql(ctx)} AS blind
      FROM ${runTable(ctx)} WHERE ${await scopeSql(ctx, { filter })})
    SELECT count(*)::int AS total, count(*) FILTER (WHERE blind)::int AS hidden,
      ARRAY(SELECT id FROM matched WHERE ${pastCursor}
        ORDER BY length, place, digest LIMIT ${limit + 1}) AS ids
    FROM matched`;
  const { total = 0, hidden = 0, ids = [] } = found ?? {};
  const [rows, hits, taxonomies] = await Promise.all([
    loadRows(ctx, ids),
    firstHits(ctx, ids, filter.q ?? ''),
    projectTaxonomies(ctx.db, ctx.project.id),
  ]);
  const items = (await withRunNames(ctx, rows.slice(0, limit), 'digest')).map((row) => ({
    ...row,
    id: row.digest,
    className: row.class && valueName('class', row.class, taxonomies),
    hit: hits.get(row.id) ?? null,
  }));
  return { items, nextCursor: (rows.length > limit && items.at(-1)?.id) || null, total, hidden };
});

const MOST_VALUES = 200;

const column = (field: RunField): Prisma.Sql => Prisma.raw(`"${field}"`);

export const getRunFacets = operation(contracts.getRunFacets, async (ctx) => {
  const fields = fieldsSql(ctx);
  const columns = Prisma.join(RUN_FIELDS.map(column));
  // Only the filter for excluded runs finds a retired one.
  const named = RUN_FIELDS.map((field) => {
    const isFound = Prisma.sql`NOT ${RETIRED} OR (${field === 'state'}::boolean AND r.state = 'excluded')`;
    return Prisma.sql`CASE WHEN ${isFound} THEN ${fields[field]} END AS ${column(field)}`;
  });
  // Each row of the result counts one value of one field; its other fields are null.
  const rows = await ctx.db.$queryRaw<(Record<RunField, string | null> & { runs: number })[]>`
    WITH shown AS MATERIALIZED (
      SELECT ${Prisma.join(named)} FROM ${runTable(ctx)})
    SELECT ${columns}, count(*)::int AS runs FROM shown
    GROUP BY GROUPING SETS (${columns}) ORDER BY runs DESC, ${columns}`;
  const taxonomies = await projectTaxonomies(ctx.db, ctx.project.id);
  const valuesOf = (field: RunField): contracts.Facets[RunField] =>
    rows
      .flatMap(({ [field]: value, runs }) => (value ? [{ value, runs }] : []))
      .slice(0, MOST_VALUES)
      .map((each) => ({
        ...each,
        name: tableValueName(field, each.value, ctx.project.exploratory, taxonomies),
      }))
      .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  return Object.fromEntries(
    RUN_FIELDS.map((field) => [field, valuesOf(field)]),
  ) as contracts.Facets;
});
