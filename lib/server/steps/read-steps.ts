import { z } from 'zod';
import * as contracts from '@/lib/core/api/steps';
import { Refusal } from '@/lib/core/errors';
import { cutStep, pageOf } from '@/lib/core/reading/pages';
import { partSchema, roleSchema, type Step } from '@/lib/core/trace/step';
import { partText } from '@/lib/core/trace/text';
import { findRun } from '../labels/find-run';
import { RUNS } from '../labels/visibility';
import { Prisma, type Db, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import { inWebProcess, leaveWebProcess, QUICK_SIZE } from '../platform/tasks/define-task';

/** A long run's steps are stored after its row. */
export const HAS_ALL_STEPS = Prisma.sql`(r."stepCount" = 0 OR EXISTS (
  SELECT 1 FROM "Step" WHERE "runId" = r.id AND number = r."stepCount"))`;

/** Characters fetched at once, so that memory does not grow with the run. */
const BATCH_SIZE = 2_000_000;
const BATCH_STEPS = 1000;
const LAST_STEPS = 8;
/** The most steps that the web process reads through itself. */
const QUICK_STEPS = 200;
const partsSchema = z.array(partSchema);

/** The `usage` and `pointer` of a row of "Step", as one object, or null. */
const STEP_FACTS = Prisma.sql`(SELECT jsonb_object_agg(name, value) FROM "StepFact" fact
  WHERE fact."runId" = "Step"."runId" AND fact.number = "Step".number)`;

export interface Stretch {
  from: number;
  limit: number;
}

type Stored<T> = Omit<T, 'role' | 'parent' | 'parts'> & Pick<Row.Step, 'role' | 'parent'>;

function within({ from, limit }: Stretch): Prisma.Sql {
  return Prisma.sql`number >= ${from} AND number < ${from + limit}`;
}

async function readWhere(db: Db, runId: number, condition: Prisma.Sql): Promise<Step[]> {
  // Postgres does not even send the web process more text than that may read.
  const parts = inWebProcess()
    ? Prisma.sql`CASE WHEN sum(size) OVER () <= ${QUICK_SIZE} THEN parts ELSE '' END`
    : Prisma.sql`parts`;
  const rows = await db.$queryRaw<(Stored<Step> & { parts: string; facts: object | null })[]>`
    SELECT number, "sourceRef", actor, role, error, parent, ${parts} AS parts, ${STEP_FACTS} AS facts
    FROM "Step" WHERE "runId" = ${runId} AND ${condition} ORDER BY number`;
  if (rows[0]?.parts === '') leaveWebProcess();
  return rows.map(({ facts, ...row }) => ({
    ...row,
    ...facts,
    role: roleSchema.parse(row.role),
    parent: row.parent ?? undefined,
    parts: partsSchema.parse(JSON.parse(row.parts)),
  }));
}

export function readSteps(db: Db, runId: number, stretch: Stretch): Promise<Step[]> {
  return readWhere(db, runId, within(stretch));
}

export function readNumberedSteps(db: Db, runId: number, numbers: number[]): Promise<Step[]> {
  return readWhere(db, runId, Prisma.sql`number = ANY(${numbers}::int[])`);
}

/** The end of a run, without any step that is too large to load for a preview. */
export function readLastSteps(db: Db, run: Pick<Row.Run, 'id' | 'stepCount'>): Promise<Step[]> {
  const most = BATCH_SIZE / LAST_STEPS;
  return readWhere(
    db,
    run.id,
    Prisma.sql`number > ${run.stepCount - LAST_STEPS} AND size <= ${most}`,
  );
}

export async function readStep(db: Db, runId: number, number: number): Promise<Step> {
  const [step] = await readWhere(db, runId, Prisma.sql`number = ${number}`);
  if (!step) throw new Refusal('not_found', `This run has no step ${number}.`);
  return step;
}

async function isQuickToRead(db: Db, runId: number): Promise<boolean> {
  const { _count, _sum } = await db.step.aggregate({
    where: { runId, number: { lte: QUICK_STEPS + 1 } },
    _count: true,
    _sum: { size: true },
  });
  return _count <= QUICK_STEPS && (_sum.size ?? 0) <= QUICK_SIZE;
}

/** A run's steps in order. With `holding` (letters and digits, any case), only those that have it. */
export async function* eachStep(db: Db, runId: number, holding = ''): AsyncGenerator<Step> {
  // A search reads every step in Postgres, however few of them it finds.
  if (inWebProcess() && !(await isQuickToRead(db, runId))) leaveWebProcess();
  const sizes = await db.step.findMany({
    where: { runId, ...(holding && { parts: { contains: holding, mode: 'insensitive' } }) },
    select: { number: true, size: true },
    orderBy: { number: 'asc' },
  });
  let [batch, size]: [number[], number] = [[], 0];
  for (const [index, step] of sizes.entries()) {
    batch.push(step.number);
    size += step.size;
    if (size < BATCH_SIZE && batch.length < BATCH_STEPS && index < sizes.length - 1) continue;
    yield* await readNumberedSteps(db, runId, batch);
    [batch, size] = [[], 0];
  }
}

export const listSteps = operation(contracts.listSteps, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  return { items: (await readSteps(ctx.db, run.id, input)).map(cutStep) };
});

export const getStep = operation(contracts.getStep, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  return readStep(ctx.db, run.id, input.step);
});

export const getPartPage = operation(contracts.getPartPage, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  const part = (await readStep(ctx.db, run.id, input.step)).parts[input.part];
  if (!part) throw new Refusal('not_found', `Step ${input.step} has no part ${input.part}.`);
  return { text: pageOf(partText(part), input.page) };
});

/** What `take` makes of each step, without all the steps in memory at once. */
export async function mapSteps<T>(db: Db, runId: number, take: (step: Step) => T): Promise<T[]> {
  const taken: T[] = [];
  for await (const step of eachStep(db, runId)) taken.push(take(step));
  return taken;
}

/** The import that stored the newest run, if that was moments ago. Periodic tasks give way to it. */
export async function recentImport(db: Db): Promise<{ finished: boolean } | undefined> {
  const [found] = await db.$queryRaw<{ finished: boolean }[]>`
    SELECT i.report IS NOT NULL AS finished
    FROM (SELECT "importId", "createdAt" FROM ${RUNS} r ORDER BY id DESC LIMIT 1) newest
    JOIN "Import" i ON i.id = newest."importId" WHERE newest."createdAt" > now() - interval '15 s'`;
  return found;
}
