import { z } from 'zod';
import { Refusal } from '@/lib/core/errors';
import type { OutlineRow } from '@/lib/core/reading/schemas';
import { partSchema, roleSchema, type Step } from '@/lib/core/trace/step';
import type { Db, Prisma } from '../platform/db';

/** Characters fetched at once, so that memory does not grow with the run. */
const BATCH_SIZE = 2_000_000;
const BATCH_STEPS = 1000;
const partsSchema = z.array(partSchema);

interface Stretch {
  from: number;
  limit: number;
}

function within(runId: number, { from, limit }: Stretch): Prisma.StepWhereInput {
  return { runId, number: { gte: from, lt: from + limit } };
}

export async function readOutline(db: Db, runId: number, stretch: Stretch): Promise<OutlineRow[]> {
  const rows = await db.step.findMany({
    where: within(runId, stretch),
    omit: { runId: true, sourceRef: true, parts: true },
    orderBy: { number: 'asc' },
  });
  return rows.map((row) => ({
    ...row,
    role: roleSchema.parse(row.role),
    parent: row.parent ?? undefined,
  }));
}

async function readWhere(db: Db, where: Prisma.StepWhereInput): Promise<Step[]> {
  const rows = await db.step.findMany({
    where,
    omit: { runId: true, summary: true, tools: true, size: true },
    orderBy: { number: 'asc' },
  });
  return rows.map((row) => ({
    ...row,
    role: roleSchema.parse(row.role),
    parent: row.parent ?? undefined,
    parts: partsSchema.parse(JSON.parse(row.parts)),
  }));
}

export function readSteps(db: Db, runId: number, stretch: Stretch): Promise<Step[]> {
  return readWhere(db, within(runId, stretch));
}

export async function readStep(db: Db, runId: number, number: number): Promise<Step> {
  const [step] = await readWhere(db, { runId, number });
  if (!step) throw new Refusal('not_found', `This run has no step ${number}.`);
  return step;
}

/** A run's steps in order. `holding` (letters and digits, any case) skips the steps without it. */
export async function* eachStep(db: Db, runId: number, holding = ''): AsyncGenerator<Step> {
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
    yield* await readWhere(db, { runId, number: { in: batch } });
    [batch, size] = [[], 0];
  }
}
