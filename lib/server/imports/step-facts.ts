import type { Step } from '@/lib/core/trace/step';
import { Prisma, type Db } from '../platform/db';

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

type FactRow = GainedFact & { number: number; value: unknown };

/** Two sources may count one model call on different steps, so a run takes a fact from the first. */
function factRows(runs: StepsOfRun[]): FactRow[] {
  const taken = new Set<string>();
  return runs.flatMap(({ runId, steps }) =>
    STEP_FACTS.flatMap((name) => {
      const having = taken.has(`${runId}/${name}`) ? [] : steps.filter((step) => step[name]);
      if (having.length) taken.add(`${runId}/${name}`);
      return having.map((step) => ({ runId, number: step.number, name, value: step[name] }));
    }),
  );
}

/** The rows whose run has that fact on none of its steps. */
function newRowsSql(rows: FactRow[]): Prisma.Sql {
  const runIds = [...new Set(rows.map(({ runId }) => runId))];
  // NOT EXISTS could be run once a row, each time passing over the rows just inserted.
  return Prisma.sql`json_populate_recordset(NULL::"StepFact", ${JSON.stringify(rows)}::json) given
    WHERE ("runId", name) NOT IN (
      SELECT DISTINCT "runId", name FROM "StepFact" WHERE "runId" = ANY(${runIds}::int[]))`;
}

/** Stores the facts that the runs lack. Needs `lockRunSet`. */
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
      SELECT "runId", number, name, value, ${importId ?? null}::text FROM ${newRowsSql(rows)}
      RETURNING "runId", name)
    SELECT DISTINCT "runId", name FROM added ORDER BY "runId", name DESC`;
}

/** What `addStepFacts` would return, with nothing stored. */
export async function missingStepFacts(db: Db, runs: StepsOfRun[]): Promise<GainedFact[]> {
  const rows = factRows(runs);
  return rows.length ? db.$queryRaw`SELECT DISTINCT "runId", name FROM ${newRowsSql(rows)}` : [];
}

/** Takes out what an import added to these runs' steps. */
export async function removeStepFacts(tx: Db, runIds: number[], importId: string): Promise<void> {
  await tx.$executeRaw`
    DELETE FROM "StepFact" WHERE "runId" = ANY(${runIds}::int[]) AND "importId" = ${importId}`;
}
