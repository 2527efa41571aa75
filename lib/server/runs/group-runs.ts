import * as contracts from '@/lib/core/api/run-groups';
import type { RunFilter } from '@/lib/core/api/run-table';
import { tableValueName } from '@/lib/core/run-table/fields';
import { isOpenField, isRunField, keyName, keySchema } from '@/lib/core/run-table/keys';
import { metadataKey } from '@/lib/core/run-table/keys';
import { projectTaxonomies } from '../labels/current-guideline';
import { gradingShownSql, RUNS, type Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { csvFile } from './csv-file';
import { fieldsSql, metadataSql, valuesSql } from '../labels/field-values';
import { runTable, scopeSql } from './list-runs';

const MOST_KEYS = 200;

/** The metadata keys that the viewer may know of, the commonest first. */
export async function metadataKeys(viewer: Viewer): Promise<string[]> {
  const rows = await viewer.db.$queryRaw<{ name: string }[]>`
    SELECT name FROM ${RUNS} r, jsonb_object_keys(${metadataSql(viewer)}) name
    WHERE r."projectId" = ${viewer.project.id} AND jsonb_typeof(r.metadata) = 'object'
    GROUP BY name ORDER BY count(*) DESC, name LIMIT ${MOST_KEYS}`;
  return rows
    .map(({ name }) => metadataKey(name))
    .filter((key) => keySchema.safeParse(key).success);
}

export const listRunKeys = operation(contracts.listRunKeys, async (ctx) => ({
  keys: await metadataKeys(ctx),
}));

type Counted = Omit<contracts.RunGroup, 'name' | 'failureRate'> & { total: number; hidden: number };

async function loadGroups(
  viewer: Viewer,
  filter: RunFilter,
  { by, search, limit }: { by: string; search?: string; limit?: number },
): Promise<contracts.RunGroups> {
  const isMetadata = !isRunField(by) && !isOpenField(by);
  const hidden = isMetadata
    ? Prisma.sql`NOT ${gradingShownSql(viewer.project)}`
    : Prisma.sql`FALSE`;
  const rows = await viewer.db.$queryRaw<Counted[]>`
    WITH matched AS MATERIALIZED (
      SELECT ${valuesSql(viewer, by)} AS own, ${fieldsSql(viewer).outcome} AS outcome, ${hidden} AS hidden
      FROM ${runTable(viewer)} WHERE ${await scopeSql(viewer, { filter })})
    SELECT value, count(*)::int AS runs, (count(*) OVER ())::int AS total,
      count(*) FILTER (WHERE outcome = 'failed')::int AS failed,
      count(*) FILTER (WHERE outcome = 'succeeded')::int AS succeeded,
      (SELECT count(*)::int FROM matched WHERE hidden) AS hidden
    FROM matched LEFT JOIN LATERAL unnest(own) value ON TRUE
    WHERE ${search ? Prisma.sql`strpos(lower(value), lower(${search})) > 0` : Prisma.sql`TRUE`}
    GROUP BY value ORDER BY runs DESC, failed DESC, length(value), value LIMIT ${limit ?? null}::int`;
  const taxonomies = await projectTaxonomies(viewer.db, viewer.project.id);
  const nameOf = (value: string | null): string => {
    if (value === null) return 'No value';
    return isRunField(by)
      ? tableValueName(by, value, viewer.project.exploratory, taxonomies)
      : value;
  };
  const groups = rows.map(({ value, runs, failed, succeeded }) => ({
    ...{ value, name: nameOf(value), runs, failed, succeeded },
    failureRate: failed + succeeded ? failed / (failed + succeeded) : null,
  }));
  return { groups, total: rows[0]?.total ?? 0, hidden: rows[0]?.hidden ?? 0 };
}

export const groupRuns = operation(contracts.groupRuns, (ctx, input) => {
  const { project: _project, by, search, limit, ...filter } = input;
  return loadGroups(ctx, filter, { by, search, limit });
});

export const downloadRunGroups = operation(contracts.downloadRunGroups, async (ctx, input) => {
  const { project: _project, by, ...filter } = input;
  const { groups } = await loadGroups(ctx, filter, { by });
  return csvFile(`${ctx.project.slug}-groups.csv`, [
    [keyName(by), 'runs', 'failed', 'succeeded', 'failureRate'],
    ...groups.map((row) => [row.value, row.runs, row.failed, row.succeeded, row.failureRate]),
  ]);
});
