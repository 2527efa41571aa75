import { db, pool } from '@/lib/server/platform/db';

const PERSON = '"userId" = (SELECT id FROM "User" WHERE email = $1)';
const RUN =
  '(SELECT id FROM "Run" WHERE "projectId" = (SELECT max(id) FROM "Project") AND digest = $2)';
const OWN = `${PERSON} AND "runId" = ${RUN}`;

/** What the database holds of each kind of write, as text. */
const STORED = {
  claim: `SELECT state::text FROM "Assignment" WHERE ${OWN}`,
  draft: `SELECT draft->>'shouldHave' FROM "Assignment" WHERE ${OWN}`,
  review: `SELECT answer->>'shouldHave' FROM "Review" WHERE ${OWN} AND kind = 'standard'`,
  disputeClaim: `SELECT 'held' FROM "Run" WHERE id = ${RUN}
    AND "rulingLeaseUserId" = (SELECT id FROM "User" WHERE email = $1)`,
  ruling: `SELECT rationale FROM "Ruling" WHERE ${OWN} AND status = 'standing'`,
  import: `SELECT count(*)::text FROM "Step" WHERE "runId" IN (SELECT id FROM "Run"
    WHERE "importId" = (SELECT id FROM "Import" WHERE id = $2 AND ${PERSON}))`,
  release: `SELECT name FROM "Release" WHERE digest IS NOT NULL
    AND "jobId" = (SELECT id FROM "Job" WHERE id = $2 AND ${PERSON})`,
};

/** A write that the server acknowledged. */
export interface Write {
  kind: keyof typeof STORED;
  email: string;
  /** The id of the run, the import or the release's job. */
  subject: string;
  /** What the database must hold of it. */
  text: string;
}

/** Asks the database itself, on a connection that is not the server's. */
export async function isStored({ kind, email, subject, text }: Write): Promise<boolean> {
  const query = { name: kind, text: STORED[kind], values: [email, subject], rowMode: 'array' };
  const { rows } = await pool().query<string[]>(query);
  return rows[0]?.[0] === text;
}

/** Runs with more reviews and leases than they want. */
export async function countOverAssigned(): Promise<number> {
  const runs = await db().$queryRaw<unknown[]>`
    SELECT r.id FROM "Run" r JOIN "Assignment" a ON a."runId" = r.id
    WHERE a.state IN ('active', 'submitted') GROUP BY r.id HAVING count(*) > r."reviewsWanted"`;
  return runs.length;
}
