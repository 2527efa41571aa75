import * as contracts from '@/lib/core/api/steps';
import { OUTLINE_WINDOW } from '@/lib/core/reading/pages';
import type { OutlineRow } from '@/lib/core/reading/schemas';
import { turnOf } from '@/lib/core/reading/turns';
import { roleSchema } from '@/lib/core/trace/step';
import { findRun } from '../labels/find-run';
import { RUNS } from '../labels/visibility';
import { Prisma, type Db, type Row } from '../platform/db';
import { operation } from '../platform/operation';
import { leaveWebProcess } from '../platform/tasks/define-task';
import type { Stretch } from '../steps/read-steps';
import { FACTS_VERSION, updateRunFacts, type StepLists } from '../steps/turns-and-errors';

type StoredRow = Pick<
  Row.Step,
  'number' | 'actor' | 'role' | 'error' | 'parent' | 'summary' | 'tools' | 'size'
>;

/** A stretch's rows, and the run's lists cut to it in Postgres, so that a long run costs no more. */
async function readStretch(db: Db, runId: number, { from, limit }: Stretch) {
  // In a sorted list, width_bucket counts the items up to a value.
  const upTo = (list: Prisma.Sql, step: number): Prisma.Sql =>
    Prisma.sql`width_bucket(${step}::int, ${list})`;
  const cut = (name: keyof StepLists): Prisma.Sql => {
    const list = Prisma.raw(`"${name}"`);
    return Prisma.sql`${list}[${upTo(list, from - 1)} + 1 : ${upTo(list, from + limit - 1)}] AS ${list}`;
  };
  const [found] = await db.$queryRaw<(StepLists & { turnsBefore: number; rows: StoredRow[] })[]>`
    SELECT ${cut('turnStarts')}, ${cut('noteSteps')}, ${cut('errorSteps')},
      ${upTo(Prisma.sql`"turnStarts"`, from - 1)} AS "turnsBefore",
      (SELECT coalesce(json_agg(s ORDER BY number), '[]') FROM (
        SELECT number, actor, role, error, parent, summary, tools, size FROM "Step"
        WHERE "runId" = ${runId} AND number >= ${from} AND number < ${from + limit}) s) AS rows
    FROM ${RUNS} r WHERE id = ${runId}`;
  return found ?? { turnStarts: [], noteSteps: [], errorSteps: [], turnsBefore: 0, rows: [] };
}

export async function readOutline(
  db: Db,
  run: Pick<Row.Run, 'id' | 'factsVersion'>,
  stretch: Stretch,
): Promise<OutlineRow[]> {
  // This happens once, to a run that is opened before the periodic task has reached it.
  if (run.factsVersion < FACTS_VERSION) await updateRunFacts(db, run.id);
  const { rows, ...lists } = await readStretch(db, run.id, stretch);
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

export const getOutline = operation(contracts.getOutline, async (ctx, input) => {
  const run = await findRun(ctx, input.run);
  // The reader asks for all of a run's windows at once.
  if (run.stepCount > OUTLINE_WINDOW) leaveWebProcess();
  return { items: await readOutline(ctx.db, run, input) };
});
