import * as contracts from '@/lib/core/api/steps';
import type { OutlineRow } from '@/lib/core/reading/schemas';
import { turnOf } from '@/lib/core/reading/turns';
import { roleSchema } from '@/lib/core/trace/step';
import { findRun } from '../labels/find-run';
import { RUNS } from '../labels/visibility';
import { Prisma, type Db, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import type { Stretch } from '../steps/read-steps';
import { FACTS_VERSION, updateRunFacts, type StepLists } from '../steps/turns-and-errors';

type StoredRow = Pick<
  Row.Step,
  'number' | 'actor' | 'role' | 'error' | 'parent' | 'summary' | 'tools' | 'size'
>;

/** What the run's lists say of a stretch. They are cut in Postgres, so a long run costs no more. */
async function listsWithin(db: Db, runId: number, { from, limit }: Stretch) {
  // In a sorted list, width_bucket counts the items up to a value.
  const upTo = (list: Prisma.Sql, step: number): Prisma.Sql =>
    Prisma.sql`width_bucket(${step}::int, ${list})`;
  const cut = (name: keyof StepLists): Prisma.Sql => {
    const list = Prisma.raw(`"${name}"`);
    return Prisma.sql`${list}[${upTo(list, from - 1)} + 1 : ${upTo(list, from + limit - 1)}] AS ${list}`;
  };
  const [lists] = await db.$queryRaw<(StepLists & { turnsBefore: number })[]>`
    SELECT ${cut('turnStarts')}, ${cut('noteSteps')}, ${cut('errorSteps')},
      ${upTo(Prisma.sql`"turnStarts"`, from - 1)} AS "turnsBefore"
    FROM ${RUNS} r WHERE id = ${runId}`;
  return lists ?? { turnStarts: [], noteSteps: [], errorSteps: [], turnsBefore: 0 };
}

export async function readOutline(
  db: Db,
  run: Pick<Row.Run, 'id' | 'factsVersion'>,
  stretch: Stretch,
): Promise<OutlineRow[]> {
  // This happens once, to a run that is opened before the periodic task has reached it.
  if (run.factsVersion < FACTS_VERSION) await updateRunFacts(db, run.id);
  const [rows, lists] = await Promise.all([
    db.$queryRaw<StoredRow[]>`
      SELECT number, actor, role, error, parent, summary, tools, size FROM "Step"
      WHERE "runId" = ${run.id} AND number >= ${stretch.from} AND number < ${stretch.from + stretch.limit}
      ORDER BY number`,
    listsWithin(db, run.id, stretch),
  ]);
  const [notes, errors] = [new Set(lists.noteSteps), new Set(lists.errorSteps)];
  return rows.map((row) => ({
    ...row,
    role: roleSchema.parse(row.role),
    parent: row.parent ?? undefined,
    turn: lists.turnsBefore + turnOf(lists.turnStarts, row.number),
    bookkeeping: notes.has(row.number) || undefined,
    showsError: errors.has(row.number) || undefined,
  }));
}

export const getOutline = operation(contracts.getOutline, async (ctx, input) => ({
  items: await readOutline(ctx.db, await findRun(ctx, input.run), input),
}));
