// Works out each run's signs of failure in the worker, and keeps them up to date.
import { createHash } from 'node:crypto';
import type { ConstraintSet } from '@/lib/core/constraints/language';
import { gradingSchema } from '@/lib/core/trace/grading';
import { blindRun } from '@/lib/eval/method';
import { SIGNS_VERSION, signsOf, type Sign } from '@/lib/eval/insights/signs';
import { loadBlindRun } from '../diagnosis/evidence';
import { constraintsRevisionSql, RUN_ROW, RUNS, type RunRow } from '../labels/visibility';
import { db, json, Prisma, transaction } from '../platform/db';
import { createPacer } from '../platform/jobs/give-way';
import { log } from '../platform/log';
import { projectConstraints } from '../projects/current-constraints';
import { HAS_ALL_STEPS, recentImport } from '../steps/read-steps';
import { firstThatFit } from '../steps/stored-size';

const BATCH_RUNS = 50;
/** A run is read whole, so one with more characters than this could exhaust the worker's memory. */
const MOST_CHARACTERS = 32_000_000;
const TURN_MS = 5000;

/** It changes with what the trigger `mark_signs_stale` watches. */
const FACTS = Prisma.sql`md5(ROW(r.task, r.tools, r.reference, r.grading)::text)`;

type Waiting = RunRow & { facts: string; size: number };

export function modeId(key: string): string {
  return createHash('sha256').update(key).digest('hex').slice(0, 12);
}

/** Two ranges of one index, so that asking costs nothing when all is up to date. */
function waitingSql(project: Prisma.Sql, revision: Prisma.Sql): Prisma.Sql {
  const where = (stale: Prisma.Sql) => Prisma.sql`
    SELECT r.id FROM ${RUNS} r WHERE r."projectId" = ${project} AND ${stale} AND ${HAS_ALL_STEPS}
    ORDER BY r."signsVersion", r."signsRevision" LIMIT ${BATCH_RUNS}`;
  return Prisma.sql`((${where(Prisma.sql`r."signsVersion" < ${SIGNS_VERSION}`)}) UNION ALL
    (${where(Prisma.sql`r."signsVersion" = ${SIGNS_VERSION} AND r."signsRevision" < ${revision}`)}))`;
}

/** Null if the rules cannot read the run. */
async function readSigns(row: Waiting, constraints: ConstraintSet): Promise<Sign[] | null> {
  if (row.size > MOST_CHARACTERS) return null;
  const run = await loadBlindRun(db(), row);
  try {
    const grading = gradingSchema.parse(row.grading ?? []);
    const reference = row.reference ?? undefined;
    return signsOf(blindRun({ ...run, grading, reference }, true, true), constraints);
  } catch (error) {
    log.error({ run: row.digest, error }, 'signs not worked out');
    return null;
  }
}

/** Resolves to how many runs it stored. One that has changed or is locked waits for the next batch. */
async function updateBatch(projectId: number): Promise<number> {
  const { set, revision } = await projectConstraints(db(), projectId);
  const waiting = waitingSql(Prisma.sql`${projectId}`, Prisma.sql`${revision}`);
  const rows = await db().$queryRaw<Waiting[]>`
    SELECT ${RUN_ROW}, ${FACTS} AS facts,
      (SELECT coalesce(sum(size), 0)::float FROM "Step" WHERE "runId" = r.id) AS size
    FROM ${RUNS} r WHERE r.id IN ${firstThatFit(waiting)}`;
  const found = new Map<number, Sign[] | null>();
  for (const row of rows) found.set(row.id, await readSigns(row, set));
  if (!rows.length) return 0;

  return transaction(async (tx) => {
    const held = await tx.$queryRaw<{ id: number }[]>`
      SELECT r.id FROM ${RUNS} r
      JOIN unnest(${rows.map(({ id }) => id)}::int[], ${rows.map(({ facts }) => facts)}::text[])
        AS read(id, facts) ON read.id = r.id AND read.facts = ${FACTS}
      FOR NO KEY UPDATE OF r SKIP LOCKED`;
    const ids = held.map(({ id }) => id);
    await tx.sign.deleteMany({ where: { runId: { in: ids } } });
    await tx.sign.createMany({
      data: ids.flatMap((runId) =>
        (found.get(runId) ?? []).map((sign) => {
          const { key, step, usesGrading } = sign;
          return { runId, mode: modeId(key), step, usesGrading, sign: json(sign) };
        }),
      ),
    });
    await tx.$executeRaw`
      UPDATE "Run" SET "signsVersion" = ${SIGNS_VERSION}, "signsRevision" = ${revision},
        "signsSkipped" = id = ANY(${ids.filter((id) => !found.get(id))}::int[])
      WHERE id = ANY(${ids}::int[])`;
    return ids.length;
  });
}

/** Brings a project's signs up to date here and now. Call it outside any transaction. */
export async function updateSigns(projectId: number): Promise<void> {
  while (await updateBatch(projectId));
}

/** The projects with runs to read, newest first. None while an import is storing runs. */
async function waitingProjects(): Promise<number[]> {
  if ((await recentImport(db()))?.finished === false) return [];
  const revision = constraintsRevisionSql(Prisma.sql`p.id`);
  const projects = await db().$queryRaw<{ id: number }[]>`
    SELECT p.id FROM "Project" p
    WHERE EXISTS ${waitingSql(Prisma.sql`p.id`, revision)}
    ORDER BY p.id DESC`;
  return projects.map(({ id }) => id);
}

export async function signsAreWaiting(): Promise<boolean> {
  return (await waitingProjects()).length > 0;
}

/** One turn of the periodic task. Projects take a batch each, so that a large one holds up no other. */
export async function updateSignsWhenIdle(): Promise<void> {
  const end = Date.now() + TURN_MS;
  const pace = createPacer();
  for (let stored = 1; stored > 0 && Date.now() < end;) {
    stored = 0;
    for (const projectId of await waitingProjects()) {
      stored += await updateBatch(projectId);
      await pace();
    }
  }
}
