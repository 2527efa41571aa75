import { randomUUID } from 'node:crypto';
import { inject } from 'vitest';
import { siblingUrl, withConnection } from '@/lib/server/platform/database/postgres/connect';

/** The URL of a new database on the test run's Postgres. */
export async function createDatabase(state: 'migrated' | 'empty') {
  const server = inject('postgresUrl');
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  const template = state === 'migrated' ? 'migrated' : 'template0';
  await withConnection(server, (client) =>
    client.query(`CREATE DATABASE ${name} TEMPLATE ${template}`),
  );
  return siblingUrl(server, name);
}
