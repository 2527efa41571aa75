import * as contracts from '@/lib/core/api/run-table';
import { valueName } from '@/lib/core/campaign/fields';
import { projectTaxonomies } from '../guidelines/current-guideline';
import { blindSql, closedSql, visibleSql, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { firstHits } from '../search/search-runs';
import { fieldsSql, RUNS, scopeSql } from './fields-sql';

/**
 * On `RUNS`: ascending keys, after which the digest breaks ties. Sources often keep successes
 * together, so runs with a hidden outcome are not put in the order of import.
 */
function orderSql(viewer: Viewer, sort: contracts.RunSort): Prisma.Sql {
  const byLength = { oldest: 0, newest: 0, longest: -1, shortest: 1 }[sort];
  return Prisma.sql`r."stepCount" * ${byLength}::int AS length,
    CASE WHEN ${fieldsSql(viewer).outcome} = 'hidden' THEN ${2 ** 31 - 1}::int
      ELSE r.id * ${sort === 'newest' ? -1 : 1}::int END AS place, r.digest`;
}

type StoredRow = Omit<contracts.TableRow, 'id' | 'className' | 'hit'> & {
  id: number;
  digest: string;
  class: string | null;
};

function loadRows(viewer: Viewer, ids: number[]): Promise<StoredRow[]> {
  const fields = fieldsSql(viewer);
  const visible = visibleSql(viewer);
  return viewer.db.$queryRaw<StoredRow[]>`
    SELECT r.id, r.digest, r."sourceId", left(r.task, 300) AS task, r.benchmark, r.model,
      r."taskCategory", r."stepCount", b.name AS batch,
      ${fields.outcome} AS outcome, ${fields.state} AS state, ${fields.class} AS class,
      CASE WHEN ${visible} THEN r.purpose::text END AS purpose,
      CASE WHEN ${visible} THEN r."reviewsIn" END AS "reviewsIn",
      CASE WHEN ${visible} THEN r."reviewsWanted" END AS "reviewsWanted",
      CASE WHEN ${closedSql(viewer)} THEN r."finalStep" END AS "finalStep",
      CASE WHEN ${closedSql(viewer)} THEN r."finalVerdict" END AS "finalVerdict",
      CASE WHEN ${closedSql(viewer)} THEN r."finalLabel" -> 'steps' END AS "finalSteps"
    FROM ${RUNS} WHERE r.id = ANY(${ids}::int[]) ORDER BY array_position(${ids}::int[], r.id)`;
}

export const listRuns = operation(contracts.listRuns, async (ctx, input) => {
  const { project: _project, sort, cursor, limit, ...filter } = input;
  const order = orderSql(ctx, sort);
  const pastCursor = cursor
    ? Prisma.sql`(length, place, digest) > (
        SELECT ${order} FROM ${RUNS} WHERE r.id = ${(await findRun(ctx, cursor)).id})`
    : Prisma.sql`TRUE`;
  const [found] = await ctx.db.$queryRaw<{ total: number; hidden: number; ids: number[] }[]>`
    WITH matched AS MATERIALIZED (
      SELECT r.id, ${order}, ${blindSql(ctx)} AS blind
      FROM ${RUNS} WHERE ${await scopeSql(ctx, { filter })})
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
  const items = rows.slice(0, limit).map((row) => ({
    ...row,
    id: row.digest,
    className: row.class && valueName('class', row.class, taxonomies),
    hit: hits.get(row.id) ?? null,
  }));
  return { items, nextCursor: (rows.length > limit && items.at(-1)?.id) || null, total, hidden };
});
