import { Refusal } from '@/lib/core/errors';
import type { ProjectContext } from '../platform/context';
import { Prisma, type Db } from '../platform/db';
import { RUN_ROW, RUNS, type RunRow } from './visibility';

export type Scope = Pick<ProjectContext, 'db' | 'project'>;

export async function findRun(
  { db, project }: Scope,
  digest: string,
  lock = Prisma.empty,
): Promise<RunRow> {
  const [run] = await db.$queryRaw<RunRow[]>`
    SELECT ${RUN_ROW} FROM ${RUNS} r WHERE "projectId" = ${project.id} AND digest = ${digest} ${lock}`;
  if (!run) throw new Refusal('not_found', `This project has no run ${digest}.`);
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
