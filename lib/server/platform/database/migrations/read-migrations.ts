import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { appRoot } from '../../data-folder';

export type Migration = { name: string; sql: string; checksum: string };

export function migrationsFolder(): string {
  return path.join(appRoot(), 'prisma', 'migrations');
}

/** Oldest first. */
export function readMigrations(folder = migrationsFolder()): Migration[] {
  const file = (name: string) => path.join(folder, name, 'migration.sql');
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => existsSync(file(name)))
    .sort()
    .map((name) => {
      const sql = readFileSync(file(name), 'utf8');
      return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') };
    });
}
