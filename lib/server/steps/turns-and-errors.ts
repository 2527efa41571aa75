// What is worked out from a run's steps and kept on its row, because steps themselves never change.
import { showsError } from '@/lib/core/reading/step-errors';
import { shapeOf, turnStartsOfShapes, type StepShape } from '@/lib/core/reading/turns';
import type { Step } from '@/lib/core/trace/step';
import { RUNS, type STEP_LISTS } from '../labels/visibility';
import { db, type Db, type Row } from '../platform/db';
import { mapSteps } from './read-steps';

/** Raise this when a rule behind the facts changes. Stored runs are then worked out again. */
export const FACTS_VERSION = 2;
const BATCH_RUNS = 100;
/** A run of up to this many steps is worked out too quickly for its first reader to notice. */
const SHORT_RUN_STEPS = 200;

export type StepLists = Pick<Row.Run, keyof typeof STEP_LISTS>;
type StepFacts = StepLists & Pick<Row.Run, 'factsVersion'>;
type Seen = StepShape & { error: boolean };

function see(step: Step): Seen {
  return { ...shapeOf(step), error: showsError(step) };
}

function factsOf(seen: Seen[]): StepFacts {
  return {
    factsVersion: FACTS_VERSION,
    turnStarts: turnStartsOfShapes(seen),
    noteSteps: seen.filter(({ kind }) => kind === 'note').map(({ number }) => number),
    errorSteps: seen.filter(({ error }) => error).map(({ number }) => number),
  };
}

export function stepFacts(steps: Step[]): StepFacts {
  return factsOf(steps.map(see));
}

/**
 * A short run with no labels is stored as out of date, which spares an import about a tenth of its
 * CPU time. Labelled runs cannot wait, since agreement and accuracy need the turns of all at once.
 */
export function factsAtImport(steps: Step[], labelled: boolean): StepFacts {
  const canWait = !labelled && steps.length <= SHORT_RUN_STEPS;
  return canWait ? { ...factsOf([]), factsVersion: 0 } : stepFacts(steps);
}

export async function updateRunFacts(tx: Db, id: number): Promise<void> {
  const seen = await mapSteps(tx, id, see);
  await tx.run.updateMany({
    where: { id, stepCount: seen.length, factsVersion: { lt: FACTS_VERSION } },
    data: factsOf(seen),
  });
}

/**
 * The turns of runs that are out of date, by id. Their facts are stored on a connection of its own,
 * since `reader` may be a snapshot. A run that is locked is not stored, so that no read waits.
 */
export async function workOutTurns(reader: Db, ids: number[]): Promise<Map<number, number[]>> {
  const turns = new Map<number, number[]>();
  for (let at = 0; at < ids.length; at += BATCH_RUNS) {
    const batch = ids.slice(at, at + BATCH_RUNS);
    const rows = [];
    for (const id of batch) {
      const seen = await mapSteps(reader, id, see);
      const facts = factsOf(seen);
      turns.set(id, facts.turnStarts);
      rows.push({ id, stepCount: seen.length, ...facts });
    }
    await db().$executeRaw`
      UPDATE "Run" r SET "factsVersion" = s."factsVersion", "turnStarts" = s."turnStarts",
        "noteSteps" = s."noteSteps", "errorSteps" = s."errorSteps"
      FROM json_populate_recordset(NULL::"Run", ${JSON.stringify(rows)}::json) s
      WHERE r.id = s.id AND r."stepCount" = s."stepCount" AND r."factsVersion" < s."factsVersion"
        AND r.id = ANY(ARRAY(
          SELECT id FROM ${RUNS} free WHERE id = ANY(${batch}::int[]) FOR NO KEY UPDATE SKIP LOCKED))`;
  }
  return turns;
}

/**
 * Brings the runs of a project, or of every project, up to date, for as long as `mayGoOn` allows.
 * Each run commits by itself, so call this outside any transaction that has locked a run.
 */
export async function updateStepFacts(
  projectId?: number,
  mayGoOn = async (): Promise<boolean> => true,
): Promise<void> {
  for (let after = 0; ;) {
    const runs = await db().run.findMany({
      where: { projectId, id: { gt: after }, factsVersion: { lt: FACTS_VERSION } },
      select: { id: true },
      orderBy: { id: 'asc' },
      take: BATCH_RUNS,
    });
    for (const { id } of runs) {
      if (!(await mayGoOn())) return;
      await updateRunFacts(db(), id);
      after = id;
    }
    if (runs.length < BATCH_RUNS) return;
  }
}
