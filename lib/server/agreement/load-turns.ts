import type { RunRecord } from '@/lib/core/agreement/records';
import { shapeOf, turnStartsOfShapes, type StepShape } from '@/lib/core/reading/turns';
import { RUNS } from '../labels/visibility';
import type { Db } from '../platform/db';
import { eachStep } from '../steps/read-steps';
import { FACTS_VERSION } from '../steps/turns-and-errors';

function marksSeveralSteps({ reviews, final }: RunRecord): boolean {
  const marks = final ? [...reviews, final] : reviews;
  return marks.some(({ steps }) => steps[0] !== marks[0]?.steps[0]);
}

async function turnsFromSteps(db: Db, runId: number): Promise<number[]> {
  const shapes: StepShape[] = [];
  for await (const step of eachStep(db, runId)) shapes.push(shapeOf(step));
  return turnStartsOfShapes(shapes);
}

/**
 * Gives their turns to the runs whose answers differ, which are the only ones that need them. After
 * an upgrade the worker may not have stored a run's turns yet, so they are then read from its steps.
 */
export async function addTurns(db: Db, records: Map<number, RunRecord>): Promise<void> {
  const ids = [...records.values()].filter(marksSeveralSteps).map(({ key }) => key);
  const rows = await db.$queryRaw<{ id: number; starts: number[] | null }[]>`
    SELECT id, CASE WHEN "factsVersion" >= ${FACTS_VERSION} THEN "turnStarts" END AS starts
    FROM ${RUNS} r WHERE id = ANY(${ids}::int[])`;
  for (const { id, starts } of rows) {
    const record = records.get(id);
    if (record) record.turnStarts = starts ?? (await turnsFromSteps(db, id));
  }
}
