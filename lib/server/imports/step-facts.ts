import type { Step } from '@/lib/core/trace/step';
import type { Db } from '../platform/db';

/** The fields of a step that are no part of its content, so that a later import can add them. */
export const STEP_FACTS = ['usage', 'pointer'] as const;
export type StepFactName = (typeof STEP_FACTS)[number];

interface StepsOfRun {
  runId: number;
  steps: Step[];
}

/** A run has gained, or would gain, this fact on at least one step. */
export interface GainedFact {
  runId: number;
  name: StepFactName;
}

function factRows(runs: StepsOfRun[]): object[] {
  const rows: object[] = [];
  for (const { runId, steps } of runs) {
    for (const step of steps) {
      for (const name of STEP_FACTS) {
        if (step[name]) rows.push({ runId, number: step.number, name, value: step[name] });
      }
    }
  }
  return rows;
}

/** Stores the facts that the steps lack. A fact that is stored stands. */
export async function addStepFacts(
  tx: Db,
  runs: StepsOfRun[],
  importId?: string,
): Promise<GainedFact[]> {
  const rows = factRows(runs);
  if (!rows.length) return [];
  return tx.$queryRaw`
    WITH added AS (
      INSERT INTO "StepFact" ("runId", number, name, value, "importId")
      SELECT "runId", number, name, value, ${importId ?? null}::text
      FROM json_populate_recordset(NULL::"StepFact", ${JSON.stringify(rows)}::json)
      ON CONFLICT DO NOTHING RETURNING "runId", name)
    SELECT DISTINCT "runId", name FROM added ORDER BY "runId", name DESC`;
}

/** What `addStepFacts` would return, with nothing stored. */
export async function missingStepFacts(db: Db, runs: StepsOfRun[]): Promise<GainedFact[]> {
  const rows = factRows(runs);
  if (!rows.length) return [];
  return db.$queryRaw`
    SELECT DISTINCT "runId", name
    FROM json_populate_recordset(NULL::"StepFact", ${JSON.stringify(rows)}::json) given
    WHERE NOT EXISTS (SELECT 1 FROM "StepFact" known
      WHERE (known."runId", known.number, known.name) = (given."runId", given.number, given.name))`;
}

/** Takes out what an import added to these runs' steps. */
export async function removeStepFacts(tx: Db, runIds: number[], importId: string): Promise<void> {
  await tx.$executeRaw`
    DELETE FROM "StepFact" WHERE "runId" = ANY(${runIds}::int[]) AND "importId" = ${importId}`;
}
