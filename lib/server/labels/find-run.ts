import { Refusal } from '@/lib/core/errors';
import type { ProjectContext } from '../platform/context';
import { Prisma, type Db, type Row } from '../platform/db';

type Scope = Pick<ProjectContext, 'db' | 'project'>;

async function selectRun(
  { db, project }: Scope,
  digest: string,
  lock: Prisma.Sql,
): Promise<Row.Run> {
  const [run] = await db.$queryRaw<Row.Run[]>`
    SELECT * FROM "Run" WHERE "projectId" = ${project.id} AND digest = ${digest} ${lock}`;
  if (!run) throw new Refusal('not_found', `This project has no run ${digest}.`);
  return run;
}

/** The row holds label-derived columns: pass them on only by way of the visibility filter. */
export function findRun(ctx: Scope, digest: string): Promise<Row.Run> {
  return selectRun(ctx, digest, Prisma.empty);
}

/** Every change to a run's leases, reviews or rulings takes this lock first. */
export function lockRun(ctx: Scope, digest: string): Promise<Row.Run> {
  return selectRun(ctx, digest, Prisma.sql`FOR NO KEY UPDATE`);
}

/** In order of id, so that two callers cannot each wait for the other. */
export async function lockRuns(db: Db, ids: number[]): Promise<void> {
  await db.$executeRaw`
    SELECT 1 FROM "Run" WHERE id = ANY(${ids}::int[]) ORDER BY id FOR NO KEY UPDATE`;
}
