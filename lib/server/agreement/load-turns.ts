import type { RunRecord } from '@/lib/core/agreement/records';
import { RUNS } from '../labels/visibility';
import type { Db } from '../platform/db';
import { FACTS_VERSION, workOutTurns } from '../steps/turns-and-errors';

function marksSeveralSteps({ reviews, final }: RunRecord): boolean {
  const marks = final ? [...reviews, final] : reviews;
  return marks.some(({ steps }) => steps[0] !== marks[0]?.steps[0]);
}

/**
 * Gives their turns to the runs whose answers differ, which are the only ones that need them. After
 * an upgrade the worker may not have stored a run's turns yet, so they are then stored here.
 */
export async function addTurns(db: Db, records: Map<number, RunRecord>): Promise<void> {
  const ids = [...records.values()].filter(marksSeveralSteps).map(({ key }) => key);
  const rows = await db.$queryRaw<{ id: number; starts: number[] | null }[]>`
    SELECT id, CASE WHEN "factsVersion" >= ${FACTS_VERSION} THEN "turnStarts" END AS starts
    FROM ${RUNS} r WHERE id = ANY(${ids}::int[])`;
  const missing = rows.filter(({ starts }) => !starts).map(({ id }) => id);
  const found = await workOutTurns(db, missing);
  for (const { id, starts } of rows) {
    const record = records.get(id);
    if (record) record.turnStarts = starts ?? found.get(id);
  }
}
