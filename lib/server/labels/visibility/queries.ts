// Common queries on the tables and conditions of this folder.
import { Prisma, type Db } from '../../platform/db';
import { type Viewer, type Table, blindSql, inHiddenSampleSql } from './rule';
import { RUNS } from './runs';

/** The rows of a table of labels that are on these runs, oldest first. */
export function labelsOn<T>(db: Db, table: Table<T>, runIds: number[]): Promise<T[]> {
  return db.$queryRaw`SELECT * FROM ${table} l WHERE "runId" = ANY(${runIds}::int[]) ORDER BY id`;
}

/** A run's row in a table of runs, if that table holds it. */
export async function runIn<T>(db: Db, table: Table<T>, id: number): Promise<T | undefined> {
  return (await db.$queryRaw<T[]>`SELECT * FROM ${table} r WHERE id = ${id}`)[0];
}

/** The ids of the project's runs that meet a condition. */
export async function projectRunIds({ db, project }: Viewer, where: Prisma.Sql): Promise<number[]> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT r.id FROM ${RUNS} r WHERE r."projectId" = ${project.id} AND ${where}`;
  return rows.map(({ id }) => id);
}

/** Which of these runs meet a condition. */
export async function runsWhere(db: Db, ids: number[], where: Prisma.Sql): Promise<Set<number>> {
  const rows = await db.$queryRaw<{ id: number }[]>`
    SELECT r.id FROM ${RUNS} r WHERE r.id = ANY(${ids}::int[]) AND ${where}`;
  return new Set(rows.map((row) => row.id));
}

export async function runMeets(db: Db, id: number, where: Prisma.Sql): Promise<boolean> {
  return (await runsWhere(db, [id], where)).size > 0;
}

export async function countRows(db: Db, table: Prisma.Sql, where?: Prisma.Sql): Promise<number> {
  const [row] = await db.$queryRaw<{ count: number }[]>`
    SELECT count(*)::int FROM ${table} r WHERE ${where ?? Prisma.sql`TRUE`}`;
  return row?.count ?? 0;
}

/** How many runs the viewer's figures leave out, so that a page can say so. */
export function countBlindRuns(viewer: Viewer, among = Prisma.sql`TRUE`): Promise<number> {
  const where = Prisma.sql`r."projectId" = ${viewer.project.id} AND ${among} AND ${blindSql(viewer)}`;
  return countRows(viewer.db, RUNS, where);
}

/** How many of the project's runs a sample hides. */
export function countHiddenInSamples(viewer: Viewer): Promise<number> {
  const where = Prisma.sql`r."projectId" = ${viewer.project.id} AND ${inHiddenSampleSql(viewer)}`;
  return countRows(viewer.db, RUNS, where);
}
