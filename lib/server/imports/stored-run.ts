import { runSchema, type Run } from '@/lib/core/trace/run';
import { roleSchema } from '@/lib/core/trace/step';
import { storableText } from '@/lib/core/trace/text';
import type { RunFacts } from '@/lib/formats/format';
import { variantId } from '@/lib/formats/pipeline/identity';
import type { StepMark } from '@/lib/formats/pipeline/place-label';
import { RUNS } from '../labels/visibility';
import { Prisma, type Db } from '../platform/db';

/** A run's own facts, without its steps or anything that follows from labels. */
export type StoredRun = RunFacts & { key: number; id: string; sourceId: string; digest: string };

const factsSchema = runSchema.omit({ source: true, steps: true, labels: true });

async function storedRuns(db: Db, projectId: number, where: Prisma.Sql): Promise<StoredRun[]> {
  const rows = await db.$queryRaw<({ key: number; digest: string } & Record<string, unknown>)[]>`
    SELECT id AS key, digest AS id, "stepsDigest" AS digest, "sourceId", task, "taskId", trial,
      benchmark, "taskCategory", model, agent, versions, tools, metadata, outcome::text, score,
      "finalAnswer", reference, grading
    FROM ${RUNS} r WHERE "projectId" = ${projectId} AND (${where}) ORDER BY key`;
  return rows.map((row) => ({
    ...factsSchema.parse(
      Object.fromEntries(Object.entries(row).filter(([, cell]) => cell !== null)),
    ),
    key: row.key,
    digest: row.digest,
  }));
}

/**
 * The stored runs with the same steps that these could be, or whose ids they could want. An agent
 * that always does the same has one for every trial, so other tasks' and trials' are left out.
 */
export function possibleTwins(
  db: Db,
  projectId: number,
  arrivals: { run: Run; digest: string }[],
): Promise<StoredRun[]> {
  const agrees = (field: 'taskId' | 'trial'): Prisma.Sql => {
    const values = arrivals.map(({ run }) => run[field]);
    if (values.includes(undefined)) return Prisma.sql`TRUE`;
    return Prisma.sql`coalesce(${Prisma.raw(`"${field}"`)} = ANY(${values}::text[]), TRUE)`;
  };
  const ids = arrivals.flatMap(({ run, digest }) => [run.id, variantId(digest, run)]);
  return storedRuns(
    db,
    projectId,
    Prisma.sql`"stepsDigest" = ANY(${[...new Set(arrivals.map(({ digest }) => digest))]}::text[])
      AND ((${agrees('taskId')} AND ${agrees('trial')}) OR digest = ANY(${ids}::text[]))`,
  );
}

export function runsWithIds(db: Db, projectId: number, ids: string[]): Promise<StoredRun[]> {
  return storedRuns(db, projectId, Prisma.sql`digest = ANY(${ids}::text[])`);
}

function spellings(name: string): string[] {
  return ['NFC', 'NFD'].map((form) => storableText(name).normalize(form));
}

/** The runs that a separate file of labels or outcomes could mean by these names. */
export async function runsNamed(db: Db, projectId: number, given: string[]): Promise<StoredRun[]> {
  if (!given.length) return [];
  const names = Prisma.sql`ANY(${[...new Set(given)].flatMap(spellings)}::text[])`;
  return storedRuns(
    db,
    projectId,
    Prisma.sql`digest = ${names} OR "sourceId" = ${names} OR "taskId" = ${names}
      OR split_part("taskId", '/', -1) = ${names}`,
  );
}

export type OutlineMark = StepMark & { actor: string; summary: string };

/** What a label can point at in each of these runs. */
export async function stepMarks(db: Db, keys: number[]): Promise<Map<number, OutlineMark[]>> {
  const marks = new Map(keys.map((key): [number, OutlineMark[]] => [key, []]));
  if (!keys.length) return marks;
  const rows = await db.$queryRaw<(OutlineMark & { runId: number })[]>`
    SELECT "runId", "sourceRef", role, actor, summary FROM "Step"
    WHERE "runId" = ANY(${keys}::int[]) ORDER BY "runId", number`;
  for (const { runId, ...mark } of rows) {
    marks.get(runId)?.push({ ...mark, role: roleSchema.parse(mark.role) });
  }
  return marks;
}

export async function hasAnySteps(db: Db, projectId: number, digests: string[]): Promise<boolean> {
  const rows = await db.$queryRaw<unknown[]>`
    SELECT 1 FROM ${RUNS} r WHERE "projectId" = ${projectId} AND "stepsDigest" = ANY(${digests}::text[])`;
  return rows.length > 0;
}
