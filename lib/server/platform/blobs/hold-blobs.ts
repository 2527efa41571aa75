import type pg from 'pg';
import { tryLock, withConnection } from '../database/postgres/connect';
import type { Db } from '../db';

/*
 * Equal bytes are one blob, so the blob that someone is about to name may be one that is due for
 * removal. They hold this lock shared, from before they store or look for it until the row that
 * names it is committed. Removal needs the lock alone, and never queues for it.
 */
const BLOB_LOCK = 72707372;

/** No blob is removed until this connection ends. */
export async function holdBlobs(client: pg.ClientBase): Promise<void> {
  await client.query('SELECT pg_advisory_lock_shared($1)', [BLOB_LOCK]);
}

/** No blob is removed until `work` ends. For work outside a job, which holds them already. */
export function withBlobsHeld<T>(work: () => Promise<T>): Promise<T> {
  return withConnection(process.env.DATABASE_URL ?? '', async (client) => {
    await holdBlobs(client);
    return work();
  });
}

/** No blob is removed until this transaction ends. */
export async function holdBlobsUntilCommit(tx: Db): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock_shared(${BLOB_LOCK}::bigint)`;
}

/** Runs `work` while nobody holds the blobs. Resolves to false, without calling it, if anyone does. */
export function unlessBlobsHeld(
  url: string,
  work: (client: pg.ClientBase) => Promise<void>,
): Promise<boolean> {
  return withConnection(url, async (client) => {
    if (!(await tryLock(client, BLOB_LOCK))) return false;
    await work(client);
    return true;
  });
}
