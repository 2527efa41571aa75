import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { migrationsFolder, readMigrations } from '@/lib/server/platform/database/migrate';
import { schemaDiff } from '@/lib/server/platform/database/schema-diff';

const name = process.argv[2]?.replaceAll('-', '_');
if (!name || !/^\w+$/.test(name)) {
  console.error('Usage: npm run db:migration -- NAME (letters, digits and underscores)');
  process.exit(2);
}

const sql = await schemaDiff();
const now = Number(new Date().toISOString().replace(/\D/g, '').slice(0, 14));
// A clock that is behind must not sort the new migration before an older one.
const stamp = Math.max(now, parseInt(readMigrations().at(-1)?.name ?? '0') + 1);
const file = path.join(migrationsFolder(), `${stamp}_${name}`, 'migration.sql');
mkdirSync(path.dirname(file), { recursive: true });
writeFileSync(file, sql ?? '');
writeFileSync(path.join(migrationsFolder(), 'migration_lock.toml'), 'provider = "postgresql"\n');
console.log(path.relative('.', file));
if (sql === null) console.error('The schema has not changed, so the file is empty.');
