import { pipeline } from 'node:stream/promises';
import type pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import { Refusal } from '@/lib/core/errors';
import { putBlob } from '../blobs';
import {
  appliedMigrations,
  applyMigrations,
  MIGRATION_LOCK,
  refuseUnknownMigrations,
} from '../database/migrations/migrate';
import { readMigrations } from '../database/migrations/read-migrations';
import { withConnection } from '../database/postgres/connect';
import * as catalogue from './catalogue';
import { blobEntry, summarise, tableEntry, type BackupSummary } from './manifest';
import type { Backup } from './open-backup';

/** A server that has only been started, and never used, has rows in these. */
const DISPOSABLE_TABLES = ['AccessLink', 'RateLimit'];

const { quoted } = catalogue;

async function refuseIfInUse(client: pg.ClientBase): Promise<void> {
  for (const { name } of await catalogue.listTables(client)) {
    if (DISPOSABLE_TABLES.includes(name)) continue;
    // Nothing may arrive between this look and the restore.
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
    for (const digest of manifest.blobs) await putBlob(await backup.read(blobEntry(digest)));
    await applyMigrations(client, atBackup);
    await loadRows(client, backup);
    await applyMigrations(client, known);
    await client.query('COMMIT');
    for (const { name } of await catalogue.listTables(client))
      await client.query(`ANALYZE ${quoted(name)}`);
    return summarise(manifest);
  });
}
