import { Refusal } from '@/lib/core/errors';
import type { ProjectContext } from '../platform/context';
import { Prisma, type Db } from '../platform/db';
import { inWebProcess, leaveWebProcess, QUICK_SIZE } from '../platform/tasks/define-task';
import { RUN_ROW, RUNS, type RunRow } from './visibility';

export type Scope = Pick<ProjectContext, 'db' | 'project'>;

/** About the size of the long fields of the run `r`, without reading them. JSON is stored compressed. */
const ROW_SIZE = Prisma.join(
  [
    ...['task', 'reference', '"finalAnswer"'].map((text) => `octet_length(r.${text})`),
    ...['grading', 'tools', 'metadata'].map((data) => `4 * pg_column_size(r.${data})`),
  ].map((size) => Prisma.raw(`coalesce(${size}, 0)`)),
  ' + ',
);

/** A run with a huge task, grading or the like is left to a task process. */
async function readRun(
  { db, project }: Scope,
  which: Prisma.Sql,
  lock = Prisma.empty,
): Promise<RunRow | undefined> {
  const named = Prisma.sql`FROM ${RUNS} r WHERE "projectId" = ${project.id} AND ${which}`;
  const fits = inWebProcess() ? Prisma.sql`AND ${ROW_SIZE} <= ${QUICK_SIZE}` : Prisma.empty;
  const [run] = await db.$queryRaw<RunRow[]>`SELECT ${RUN_ROW} ${named} ${fits} ${lock}`;
  if (!run && (await db.$executeRaw`SELECT 1 ${named}`)) leaveWebProcess();
  return run;
}

export async function findRun(ctx: Scope, digest: string, lock?: Prisma.Sql): Promise<RunRow> {
  const run = await readRun(ctx, Prisma.sql`digest = ${digest}`, lock);
  if (!run) throw new Refusal('not_found', `This project has no run ${digest}.`);
  return run;
}

/** By the key of its row, which other rows use to refer to it. */
export async function findRunByKey(ctx: Scope, id: number): Promise<RunRow> {
  const run = await readRun(ctx, Prisma.sql`id = ${id}`);
  if (!run) throw new Refusal('not_found', 'This run has just been removed from the project.');
  return run;
}

/** Every change to a run's leases, reviews or rulings takes this lock first. */
export function lockRun(ctx: Scope, digest: string): Promise<RunRow> {
  return findRun(ctx, digest, Prisma.sql`FOR NO KEY UPDATE`);
}

/** In order of id, so that two callers cannot each wait for the other. */
export async function lockRuns(db: Db, ids: number[]): Promise<void> {
  await db.$executeRaw`
    SELECT 1 FROM ${RUNS} r WHERE id = ANY(${ids}::int[]) ORDER BY id FOR NO KEY UPDATE`;
}
