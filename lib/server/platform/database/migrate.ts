import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type pg from 'pg';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { appRoot } from '../data-folder';
import { withConnection } from './postgres/connect';

export type Migration = { name: string; sql: string; checksum: string };

export function migrationsFolder(): string {
  return path.join(appRoot(), 'prisma', 'migrations');
}

/** Oldest first. */
export function readMigrations(folder = migrationsFolder()): Migration[] {
  const file = (name: string) => path.join(folder, name, 'migration.sql');
  return readdirSync(folder)
    .filter((name) => existsSync(file(name)))
    .sort()
    .map((name) => {
      const sql = readFileSync(file(name), 'utf8');
      return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') };
    });
}

/** The lock and the table are Prisma's own, so `prisma migrate` accepts the history we write. */
export const MIGRATION_LOCK = 72707369;
const HISTORY_TABLE = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id VARCHAR(36) PRIMARY KEY NOT NULL,
  checksum VARCHAR(64) NOT NULL,
  finished_at TIMESTAMPTZ,
  migration_name VARCHAR(255) NOT NULL,
  logs TEXT,
  rolled_back_at TIMESTAMPTZ,
  started_at TIMESTAMPTZ NOT NULL DEFAULT now(),
  applied_steps_count INTEGER NOT NULL DEFAULT 0
)`;

export type AppliedMigration = Pick<Migration, 'name' | 'checksum'>;

export async function appliedMigrations(client: pg.ClientBase): Promise<AppliedMigration[]> {
  const { rows } = await client.query<AppliedMigration>(
    `SELECT migration_name AS name, checksum FROM _prisma_migrations
     WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL ORDER BY migration_name`,
  );
  return rows;
}

/** `subject` is what had the migrations applied to it: "This database" or "This backup". */
export function refuseUnknownMigrations(
  subject: string,
  applied: AppliedMigration[],
  known: Migration[],
): void {
  for (const { name, checksum } of applied) {
    const ours = known.find((migration) => migration.name === name);
    if (!ours) {
      throw new Refusal(
        'conflict',
        `${subject} was written by a newer version of Faultline (it has migration ${name}). Upgrade Faultline, or restore an older backup into an empty data folder. Nothing was changed.`,
      );
    }
    if (ours.checksum !== checksum) {
      throw new Refusal(
        'conflict',
        `${subject} had a different migration ${name} applied to it. Put back the original prisma/migrations/${name}, or use an empty data folder. Nothing was changed.`,
      );
    }
  }
}

/** Applies what is missing. The caller holds the lock and a transaction. */
export async function applyMigrations(client: pg.ClientBase, known: Migration[]): Promise<void> {
  await client.query(HISTORY_TABLE);
  const applied = await appliedMigrations(client);
  refuseUnknownMigrations('This database', applied, known);
  for (const { name, sql, checksum } of known) {
    if (applied.some((migration) => migration.name === name)) continue;
    await client.query(sql).catch((error: unknown) => {
      throw new Refusal('internal', `Migration ${name} failed: ${errorMessage(error)}`);
    });
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), checksum, name],
    );
  }
}

/** One transaction for the whole upgrade: if it fails, the older version can still open the data. */
export async function migrate(url: string, known = readMigrations()): Promise<void> {
  await withConnection(url, async (client) => {
    await client.query('BEGIN');
    await client.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
    await applyMigrations(client, known);
    await client.query('COMMIT');
  });
}
