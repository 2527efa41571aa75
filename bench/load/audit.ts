import { db } from '@/lib/server/platform/db';
import type { Acknowledged } from './tally';

/** Acknowledged writes that the database does not hold. */
export async function countLost(writes: Acknowledged[]): Promise<number> {
  const [row] = await db().$queryRaw<{ lost: number }[]>`
    SELECT count(*)::int AS lost
    FROM jsonb_to_recordset(${JSON.stringify(writes)}::jsonb) AS w(kind text, email text, run text, text text)
    LEFT JOIN "User" u ON u.email = w.email
    LEFT JOIN "Run" r ON r.digest = w.run
    WHERE w.text IS DISTINCT FROM CASE w.kind
      WHEN 'draft' THEN (SELECT draft->>'shouldHave' FROM "Assignment" WHERE "runId" = r.id AND "userId" = u.id)
      WHEN 'review' THEN (SELECT answer->>'shouldHave' FROM "Review"
        WHERE "runId" = r.id AND "userId" = u.id AND kind = 'standard')
      ELSE (SELECT rationale FROM "Ruling" WHERE "runId" = r.id AND "userId" = u.id AND status = 'standing')
    END`;
  return row?.lost ?? writes.length;
}

/** Runs with more reviews and leases than they want. */
export async function countOverAssigned(): Promise<number> {
  const runs = await db().$queryRaw<unknown[]>`
    SELECT r.id FROM "Run" r JOIN "Assignment" a ON a."runId" = r.id
    WHERE a.state IN ('active', 'submitted') GROUP BY r.id HAVING count(*) > r."reviewsWanted"`;
  return runs.length;
}
