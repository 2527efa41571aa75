import { holdBlobs } from '../blobs/hold-blobs';
import { connect } from '../database/postgres/connect';
import { pool } from '../db';

/**
 * Whoever runs a job holds an advisory lock on it. Unlike a heartbeat, the lock goes the moment
 * its process dies, and stays while a healthy process is too busy to say so.
 */
const JOB_LOCKS = 72707;
/** Postgres notices a machine that has vanished within about half a minute. */
const KEEPALIVE =
  'SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3';

/** Resolves to false, without calling `work`, if someone else is running the job. */
export async function withJobLock(
  id: string,
  work: (lost: AbortSignal) => Promise<void>,
): Promise<boolean> {
  const client = await connect(process.env.DATABASE_URL ?? '');
  try {
    await client.query(KEEPALIVE);
    const { rows } = await client.query<{ held: boolean }>(
      'SELECT pg_try_advisory_lock($1, hashtext($2)) AS held',
      [JOB_LOCKS, id],
    );
    if (!rows[0]?.held) return false;
    const lost = new AbortController();
    client.once('error', () => lost.abort());
    await holdBlobs(client);
    await work(lost.signal);
    return true;
  } finally {
    await client.end();
  }
}

/** Unfinished jobs that nobody is running, oldest first: new ones, and those whose worker died. */
export async function unattendedJobs(): Promise<string[]> {
  const { rows } = await pool().query<{ id: string }>(
    `SELECT id FROM "Job"
     WHERE (status = 'running'
            OR status = 'queued' AND coalesce("heartbeatAt" < now() - interval '30 s', true))
       AND hashtext(id)::oid NOT IN (
         SELECT objid FROM pg_locks
         WHERE locktype = 'advisory' AND classid = $1 AND objsubid = 2
           AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))
     ORDER BY "createdAt" LIMIT 100`,
    [JOB_LOCKS],
  );
  return rows.map((row) => row.id);
}
