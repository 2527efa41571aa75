import { Prisma } from '../platform/db';
import type { Scope } from './find-run';
import { RUNS } from './visibility';

/** A bare number means little without its benchmark, and every trial of a task has the same one. */
function titleSql(table: 'r' | 'other'): Prisma.Sql {
  const r = Prisma.raw(table);
  return Prisma.sql`concat_ws(', trial ',
    CASE WHEN ${r}."sourceId" ~ '^[0-9]+$'
      THEN concat_ws(' ', ${r}.benchmark, ${r}."taskCategory", ${r}."sourceId")
      ELSE ${r}."sourceId" END,
    nullif(${r}.trial, ${r}."sourceId"))`;
}

/** No other run of the project has the same title and meets the condition. */
function aloneSql(condition: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`NOT EXISTS (SELECT 1 FROM ${RUNS} other
    WHERE other."projectId" = r."projectId" AND other."sourceId" = r."sourceId" AND other.id <> r.id
      AND ${titleSql('other')} = ${titleSql('r')} AND ${condition})`;
}

const NAME = Prisma.sql`${titleSql('r')} || CASE
  WHEN ${aloneSql(Prisma.sql`TRUE`)} THEN ''
  WHEN r.model <> '' AND ${aloneSql(Prisma.sql`other.model = r.model`)} THEN ' (' || r.model || ')'
  WHEN r.agent <> '' AND ${aloneSql(Prisma.sql`other.agent = r.agent`)} THEN ' (' || r.agent || ')'
  ELSE ' (' || left(r.digest, 8) || ')' END`;

/**
 * What pages call these runs, by their ids: "tau-bench airline 16, trial 2". Runs that would share a
 * name are told apart by their model, their agent or the start of their id. Nothing in a name depends
 * on an outcome or a label. A run that has left the project keeps the name that its source gave it.
 */
export async function runNamer(
  { db, project }: Scope,
  ids: string[],
): Promise<(id: string, sourceId: string) => string> {
  const rows = await db.$queryRaw<{ digest: string; name: string }[]>`
    SELECT r.digest, ${NAME} AS name FROM ${RUNS} r
    WHERE r."projectId" = ${project.id} AND r.digest = ANY(${ids}::text[])`;
  const names = new Map(rows.map(({ digest, name }) => [digest, name]));
  return (id, sourceId) => names.get(id) ?? sourceId;
}

export async function runName(
  scope: Scope,
  run: { digest: string; sourceId: string },
): Promise<string> {
  return (await runNamer(scope, [run.digest]))(run.digest, run.sourceId);
}

/** Adds `runName` to each item of a list. `key` is the field that holds a run's id. */
export async function withRunNames<
  Key extends string,
  Item extends Record<Key | 'sourceId', string>,
>(scope: Scope, items: Item[], key: Key): Promise<(Item & { runName: string })[]> {
  const nameOf = await runNamer(
    scope,
    items.map((item) => item[key]),
  );
  return items.map((item) => ({ ...item, runName: nameOf(item[key], item.sourceId) }));
}
