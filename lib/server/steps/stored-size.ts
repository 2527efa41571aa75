import { RUNS } from '../labels/visibility';
import { db, Prisma } from '../platform/db';
import { withRoom } from '../platform/jobs/memory-room';

const BATCH_BYTES = 8e6;

/** The bytes of the steps of the run `r`. Postgres knows them without reading the text. */
export const STEPS_BYTES = Prisma.sql`(
  SELECT coalesce(sum(octet_length(parts) + octet_length("sourceRef") + octet_length(actor)), 0)
  FROM "Step" WHERE "runId" = r.id)::float8`;

/** The bytes of the long fields of the run `r`. */
export const FACTS_BYTES = Prisma.join(
  ['task', 'reference', '"finalAnswer"', 'grading', 'tools', 'metadata', 'versions'].map((column) =>
    Prisma.raw(`coalesce(octet_length(r.${column}::text), 0)::float8`),
  ),
  ' + ',
  '(',
  ')',
);

/** The first of the runs that `ids` selects, in the order of their ids, whose rows can be read at once. */
export function firstThatFit(ids: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(SELECT id FROM (
      SELECT id, sum(bytes) OVER (ORDER BY id) - bytes AS before FROM (
        SELECT r.id, ${FACTS_BYTES} AS bytes FROM ${RUNS} r WHERE r.id IN ${ids} OFFSET 0) sized
    ) summed WHERE before < ${BATCH_BYTES})`;
}

/** For a job that reads a run whole: waits until the process has room for it. */
export async function withRoomForRun<T>(runId: number, work: () => Promise<T>): Promise<T> {
  const [run] = await db().$queryRaw<{ bytes: number }[]>`
    SELECT ${FACTS_BYTES} + ${STEPS_BYTES} AS bytes FROM ${RUNS} r WHERE id = ${runId}`;
  return withRoom(run?.bytes ?? 0, work);
}
