import { createHash, randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { open, rename, type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import { Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type pg from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import yazl from 'yazl';
import { Refusal } from '@/lib/core/errors';
import { hasBlob, readBlob } from '../blobs';
import { flushFolder } from '../blobs/disk-store';
import { withBlobsHeld } from '../blobs/removal';
import { appliedMigrations, MIGRATION_LOCK } from '../database/migrate';
import { withConnection } from '../database/postgres/connect';
import { copyTarget, hasHistory, listTables, PORTABLE_SESSION } from './catalogue';
import * as layout from './manifest';

/** Writes one entry, and resolves to the SHA-256 of its bytes. */
type AddEntry = (name: string, bytes: AsyncIterable<Buffer> | Buffer[]) => Promise<string>;

async function writeZip<T>(handle: FileHandle, fill: (add: AddEntry) => Promise<T>): Promise<T> {
  const zip = new yazl.ZipFile();
  const writing = (async () => {
    for await (const chunk of zip.outputStream) await handle.writeFile(chunk);
  })();
  const add: AddEntry = async (name, bytes) => {
    const hash = createHash('sha256');
    const entry = new Transform({
      transform(chunk: Buffer, _encoding, pass) {
        hash.update(chunk);
        pass(null, chunk);
      },
    });
    zip.addReadStreamLazy(name, { compressionLevel: 1 }, (provide) => provide(null, entry));
    await pipeline(bytes, entry);
    return hash.digest('hex');
  };
  const filling = fill(add).then((result) => (zip.end(), result));
  const [result] = await Promise.all([filling, writing]);
  await handle.sync();
  return result;
}

/** Not read from "BlobReference", because a database is also backed up before it is upgraded. */
const USED_BLOBS = `SELECT digest FROM "Image" UNION SELECT digest FROM "ImportFile"
  UNION SELECT jsonb_path_query(manifest, '$.files[*].sha256') #>> '{}' FROM "Release"`;

async function addTables(client: pg.Client, add: AddEntry) {
  await client.query(PORTABLE_SESSION);
  await client.query('SELECT pg_advisory_lock_shared($1)', [MIGRATION_LOCK]);
  if (!(await hasHistory(client))) {
    throw new Refusal(
      'not_found',
      'There is no Faultline data here to back up. Set FAULTLINE_DATA or DATABASE_URL as the server has them.',
    );
  }
  // All tables are read from one snapshot, which blocks no writer.
  await client.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
  const migrations = await appliedMigrations(client);
  const tables: layout.Manifest['tables'] = [];
  for (const table of await listTables(client)) {
    const copy = client.query(copyTo(`COPY ${copyTarget(table)} TO STDOUT`));
    const digest = await add(layout.tableEntry(table.name), copy);
    tables.push({ ...table, rows: copy.rowCount, digest });
  }
  const { rows: sequences } = await client.query<{ name: string; value: string }>(
    `SELECT sequencename AS name, last_value::text AS value FROM pg_sequences
     WHERE schemaname = current_schema() AND last_value IS NOT NULL`,
  );
  const { rows: used } = await client.query<{ digest: string }>(USED_BLOBS);
  return { data: { migrations, tables, sequences }, used: used.map(({ digest }) => digest) };
}

/** Goes by the rows, since the store may hold other files, and may not allow a listing. */
async function addBlobs(add: AddEntry, used: string[]) {
  const blobs: string[] = [];
  const damaged: string[] = [];
  const missing: string[] = [];
  for (const digest of used.toSorted()) {
    if (await hasBlob(digest)) {
      const intact = (await add(layout.blobEntry(digest), readBlob(digest))) === digest;
      (intact ? blobs : damaged).push(digest);
    } else missing.push(digest);
  }
  return { blobs, damaged, missing };
}

/**
 * Writes aside and renames, so `file` is a whole backup or is untouched. A blob that is damaged or
 * missing is reported, and everything else is still backed up.
 */
export async function writeBackup(
  url: string,
  file: string,
): Promise<layout.BackupSummary & { damaged: string[]; missing: string[] }> {
  const partial = `${file}.${randomUUID().slice(0, 8)}.partial`;
  const handle = await open(partial, 'wx', 0o600);
  // A signal ends the command without reaching `finally`.
  const removePartial = () => rmSync(partial, { force: true });
  process.once('exit', removePartial);
  try {
    const summary = await writeZip(handle, async (add) => {
      const createdAt = new Date().toISOString();
      const { data, blobs, ...faults } = await withBlobsHeld(async () => {
        const { data, used } = await withConnection(url, (client) => addTables(client, add));
        return { data, ...(await addBlobs(add, used)) };
      }, url);
      const manifest: layout.Manifest = {
        format: layout.BACKUP_FORMAT,
        version: layout.BACKUP_VERSION,
        createdAt,
        ...data,
        blobs,
      };
      await add(layout.MANIFEST_ENTRY, [Buffer.from(JSON.stringify(manifest, null, 2))]);
      return { ...layout.summarise(manifest), ...faults };
    });
    await rename(partial, file);
    await flushFolder(path.dirname(file));
    return summary;
  } finally {
    await handle.close();
    process.off('exit', removePartial);
    removePartial();
  }
}
