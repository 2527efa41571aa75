import { createHash } from 'node:crypto';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import type pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import yauzl from 'yauzl';
import { z } from 'zod';
import { errorMessage, isRefusal, Refusal } from '@/lib/core/errors';
import { restoreBlob } from '../blobs';
import {
  appliedMigrations,
  applyMigrations,
  MIGRATION_LOCK,
  readMigrations,
  refuseUnknownMigrations,
} from '../database/migrate';
import { withConnection } from '../database/postgres/connect';
import { errorCode } from '../system-error';
import * as catalogue from './catalogue';
import * as layout from './manifest';
import { blobEntry, summarise, tableEntry, type BackupSummary } from './manifest';

export interface Backup {
  manifest: layout.Manifest;
  read(entry: string): Promise<Readable>;
}

const headingSchema = z.object({ format: z.literal(layout.BACKUP_FORMAT), version: z.number() });

function parseManifest(text: string): layout.Manifest {
  const parsed: unknown = JSON.parse(text);
  const heading = headingSchema.safeParse(parsed);
  if (!heading.success) throw new Error("its manifest is not a backup's");
  if (heading.data.version > layout.BACKUP_VERSION) {
    throw new Refusal(
      'conflict',
      'This backup was written by a newer version of Faultline. Upgrade Faultline to restore it.',
    );
  }
  const manifest = layout.manifestSchema.parse(parsed);
  refuseUnknownMigrations('This backup', manifest.migrations, readMigrations());
  return manifest;
}

async function verify(zip: yauzl.ZipFile): Promise<Backup> {
  const entries = new Map<string, yauzl.Entry>();
  for await (const entry of zip.eachEntry()) entries.set(entry.fileName, entry);
  const read = (name: string) => {
    const entry = entries.get(name);
    if (!entry) throw new Error(`${name} is missing`);
    return zip.openReadStreamPromise(entry);
  };

  const bytes = await buffer(await read(layout.MANIFEST_ENTRY));
  if (crc32(bytes) !== entries.get(layout.MANIFEST_ENTRY)?.crc32) {
    throw new Error(`${layout.MANIFEST_ENTRY} does not match its checksum`);
  }
  const manifest = parseManifest(bytes.toString());
  const expected = [
    ...manifest.tables.map(({ name, digest }) => ({ name: layout.tableEntry(name), digest })),
    ...manifest.blobs.map((digest) => ({ name: layout.blobEntry(digest), digest })),
  ];
  for (const { name, digest } of expected) {
    const hash = createHash('sha256');
    for await (const chunk of await read(name)) hash.update(chunk);
    if (hash.digest('hex') !== digest) throw new Error(`${name} does not match its checksum`);
  }
  return { manifest, read };
}

/** Reads the whole file and checks every checksum before it calls `work`. */
export async function withVerifiedBackup<T>(
  file: string,
  work: (backup: Backup) => Promise<T>,
): Promise<T> {
  const refuse = (error: unknown): never => {
    if (isRefusal(error)) throw error;
    if (errorCode(error) === 'ENOENT') throw new Refusal('not_found', `There is no file ${file}.`);
    throw new Refusal(
      'invalid',
      `${file} is damaged or is not a Faultline backup, so nothing was restored: ${errorMessage(error)}`,
    );
  };
  const zip = await yauzl.openPromise(file, { autoClose: false }).catch(refuse);
  try {
    return await work(await verify(zip).catch(refuse));
  } finally {
    zip.close();
  }
}

/** A server that has only been started, and never used, has rows in these. */
const DISPOSABLE_TABLES = ['AccessLink', 'RateLimit'];

const { quoted } = catalogue;

async function refuseIfInUse(client: pg.ClientBase): Promise<void> {
  for (const { name } of await catalogue.listTables(client)) {
    if (DISPOSABLE_TABLES.includes(name)) continue;
    // The lock stops anyone adding a row between this check and the restore.
    await client.query(`LOCK TABLE ${quoted(name)} IN SHARE MODE`);
    if ((await client.query(`SELECT FROM ${quoted(name)} LIMIT 1`)).rowCount === 0) continue;
    throw new Refusal(
      'conflict',
      'This installation already holds data, and restore never overwrites any. Set FAULTLINE_DATA to an empty folder, or DATABASE_URL to an empty database.',
    );
  }
}

async function loadRows(client: pg.ClientBase, { manifest, read }: Backup): Promise<void> {
  const tables = await catalogue.listTables(client);
  await catalogue.withoutKeysAndTriggers(client, tables, async () => {
    for (const table of manifest.tables) {
      await client.query(`TRUNCATE ${quoted(table.name)}`);
      const rows = await read(tableEntry(table.name));
      await pipeline(
        rows,
        client.query(copyFrom(`COPY ${catalogue.copyTarget(table)} FROM STDIN`)),
      );
    }
  });
  for (const { name, value } of manifest.sequences) {
    await client.query('SELECT setval($1, $2)', [quoted(name), value]);
  }
}

/** Makes the schema as it was at the backup, fills it, and upgrades it, all in one transaction. */
export function restoreBackup(url: string, backup: Backup): Promise<BackupSummary> {
  const { manifest } = backup;
  const known = readMigrations();
  const atBackup = known.filter(({ name }) => manifest.migrations.some((had) => had.name === name));
  return withConnection(url, async (client) => {
    await client.query(catalogue.PORTABLE_SESSION);
    await client.query('BEGIN');
    await client.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
    await refuseIfInUse(client);
    if (await catalogue.hasHistory(client)) {
      const applied = await appliedMigrations(client);
      refuseUnknownMigrations('This database', applied, known);
      if (applied.length > atBackup.length) await catalogue.dropSchemaObjects(client);
    }
    for (const digest of manifest.blobs) await restoreBlob(await backup.read(blobEntry(digest)));
    await applyMigrations(client, atBackup);
    await loadRows(client, backup);
    await applyMigrations(client, known);
    await client.query('COMMIT');
    for (const { name } of await catalogue.listTables(client))
      await client.query(`ANALYZE ${quoted(name)}`);
    return summarise(manifest);
  });
}
