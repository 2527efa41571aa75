import { z } from 'zod';
import { RUNS } from '../labels/visibility';
import type { Db, Row } from '../platform/db';

/** Someone saw a label on a run. It names the run by its public id, which outlasts the run's row. */
const sightingSchema = z.object({ run: z.string(), userId: z.string() });
export type Sighting = z.infer<typeof sightingSchema>;

export function sightingsOf(row: Pick<Row.Import, 'sightings'>): Sighting[] {
  return sightingSchema.array().parse(row.sightings);
}

export async function addSightings(db: Db, importId: string, added: Sighting[]): Promise<void> {
  await db.$executeRaw`
    UPDATE "Import" SET sightings = sightings || ${JSON.stringify(added)}::jsonb WHERE id = ${importId}`;
}

/** Whoever saw these runs' labels, in a preview or before an undo, is never handed them to review. */
export async function exposeToViewers(
  db: Db,
  { id, projectId }: Pick<Row.Import, 'id' | 'projectId'>,
  runIds: number[],
): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "Exposure" ("runId", "userId")
    SELECT run, person.id FROM unnest(${runIds}::int[]) run, "User" person
    WHERE person.id IN (SELECT unnest("seenBy") FROM "Import" WHERE id = ${id})
    UNION
    SELECT r.id, person.id
    FROM "Import" i, jsonb_to_recordset(i.sightings) AS seen(run text, "userId" text), ${RUNS} r, "User" person
    WHERE i."projectId" = ${projectId} AND r.id = ANY(${runIds}::int[])
      AND r.digest = seen.run AND person.id = seen."userId"
    ON CONFLICT DO NOTHING`;
}
