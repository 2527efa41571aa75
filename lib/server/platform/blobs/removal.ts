import type pg from 'pg';
import { withLockingTransaction } from '../database/postgres/connect';
import { directUrl, pool, type Db } from '../db';
import { log } from '../log';
import { blobStore } from '.';

/*
 * Triggers record in "BlobReference" which rows use each blob, and note in "DroppedBlob" when a row
 * stops using one. `putBlob` notes a new blob there before it stores it, in case no row ever uses
 * it. Removal works from those notes, never from a listing of the store: against an empty or wrong
 * database, every blob would look unused.
 *
 * Equal bytes are one blob, so an upload may be about to use a blob that is due for removal. Writers
 * therefore share this lock, from before they store a blob until the row that uses it is committed.
 * Removal needs the lock to itself, and gives up if it is taken.
 */
const BLOB_LOCK = 72707372;
const SHARE_LOCK = `SELECT pg_advisory_xact_lock_shared(${BLOB_LOCK})`;

/** Lets a download that was under way finish. */
const GRACE = '1 hour';
/** Uploads and jobs wait while a batch is removed. */
const BATCH = 100;

/** No blob is removed until this connection's transaction ends. */
export async function holdBlobs(client: pg.ClientBase): Promise<void> {
  await client.query(SHARE_LOCK);
}

/** The same for a Prisma transaction. */
export async function holdBlobsUntilCommit(tx: Db): Promise<void> {
  await tx.$executeRawUnsafe(SHARE_LOCK);
}

/** No blob is removed until `work` ends. A job does not need this: it holds the lock already. */
export function withBlobsHeld<T>(work: () => Promise<T>, url = directUrl()): Promise<T> {
  return withLockingTransaction(url, (client) => holdBlobs(client).then(work));
}

/** Resolves to true if more may be due. */
async function removeBatch(client: pg.ClientBase): Promise<boolean> {
  const lock = await client.query(`SELECT WHERE pg_try_advisory_xact_lock(${BLOB_LOCK})`);
  if (!lock.rowCount) return false;
  const { rows: due } = await client.query<{ digest: string; ids: number[]; used: boolean }>(
    `SELECT digest, array_agg(id) AS ids,
       EXISTS (SELECT FROM "BlobReference" r WHERE r.digest = d.digest) AS used
     FROM "DroppedBlob" d GROUP BY digest HAVING max("droppedAt") < now() - $1::interval LIMIT $2`,
    [GRACE, BATCH],
  );
  for (const { digest, ids, used } of due) {
    // By id, so that a newer note is kept. This fails, and ends the batch, if the lock was lost.
    await client.query('DELETE FROM "DroppedBlob" WHERE id = ANY($1)', [ids]);
    if (!used) await blobStore().remove(digest);
  }
  await client.query('COMMIT');
  const files = due.filter(({ used }) => !used).length;
  if (files) log.info({ files }, 'unused stored files removed');
  return due.length === BATCH;
}

/** Removes the blobs that no row has used for an hour. */
export async function removeDroppedBlobs(): Promise<void> {
  // Most notes are of new blobs that came into use. Those need no lock, as a later drop notes again.
  await pool().query(
    'DELETE FROM "DroppedBlob" d USING "BlobReference" r WHERE r.digest = d.digest',
  );
  while (await withLockingTransaction(directUrl(), removeBatch));
}
