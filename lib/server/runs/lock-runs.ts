import type { Db } from '../platform/db';

/** In order of id, so that two callers cannot each wait for the other. */
export async function lockRuns(db: Db, ids: number[]): Promise<void> {
  await db.$executeRaw`
    SELECT 1 FROM "Run" WHERE id = ANY(${ids}::int[]) ORDER BY id FOR NO KEY UPDATE`;
}
