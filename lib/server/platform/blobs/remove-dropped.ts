import type pg from 'pg';
import { withConnection } from '../database/postgres/connect';
import { log } from '../log';
import { blobStore } from './choose-store';
import { unlessBlobsHeld } from './hold-blobs';
import { mentionedBlobs, namedBlobs } from './references';

/** Lets a download that was under way finish. */
const GRACE = '1 hour';
/** Uploads and jobs wait while a batch is removed. */
const BATCH = 100;

type Dropped = { digest: string; ids: number[] };

const digestsOf = (blobs: Dropped[]) => blobs.map(({ digest }) => digest);

/** By id, so that a drop recorded in the meantime gets a look of its own. */
async function forget(client: pg.ClientBase, blobs: Dropped[]): Promise<void> {
  const ids = blobs.flatMap((blob) => blob.ids);
  await client.query('DELETE FROM "DroppedBlob" WHERE id = ANY($1)', [ids]);
}

/** The slow look, which holds nobody up. */
async function findUnused(client: pg.ClientBase): Promise<Dropped[]> {
  const { rows: due } = await client.query<Dropped>(
    `SELECT digest, array_agg(id) AS ids FROM "DroppedBlob"
     GROUP BY digest HAVING max("droppedAt") < now() - $1::interval`,
    [GRACE],
  );
  if (!due.length) return [];
  const mentioned = await mentionedBlobs(client, digestsOf(due));
  await forget(
    client,
    due.filter(({ digest }) => mentioned.has(digest)),
  );
  return due.filter(({ digest }) => !mentioned.has(digest));
}

async function removeBatch(client: pg.ClientBase, batch: Dropped[]): Promise<void> {
  const namedSince = await namedBlobs(client, digestsOf(batch));
  for (const blob of batch) {
    if (!namedSince.has(blob.digest)) await blobStore().remove(blob.digest);
    // This also fails, and so stops the batch, if the lock has gone with its connection.
    await forget(client, [blob]);
  }
}

/**
 * Removes the blobs whose rows were deleted and that nothing else names. It never works from a
 * listing of the store: against an empty or wrong database, every blob would look unused.
 */
export async function removeDroppedBlobs(): Promise<void> {
  const url = process.env.DATABASE_URL ?? '';
  if (!(await unlessBlobsHeld(url, () => Promise.resolve()))) return;
  const unused = await withConnection(url, findUnused);
  for (let at = 0; at < unused.length; at += BATCH) {
    const batch = unused.slice(at, at + BATCH);
    if (!(await unlessBlobsHeld(url, (client) => removeBatch(client, batch)))) return;
  }
  if (unused.length) log.info({ files: unused.length }, 'unused stored files removed');
}
