import type { TestProject } from 'vitest/node';
import { migrate } from '@/lib/server/platform/database/migrate';
import { siblingUrl, withConnection } from '@/lib/server/platform/database/postgres/connect';
import { startScratchPostgres } from '@/lib/server/platform/database/postgres/private-postgres';

declare module 'vitest' {
  interface ProvidedContext {
    postgresUrl: string;
  }
}

/** One Postgres for the whole run, holding the migrated database that each test file copies. */
export default async function setup(project: TestProject) {
  const { url, stop } = await startScratchPostgres();
  try {
    await withConnection(url, (client) => client.query('CREATE DATABASE migrated'));
    await migrate(siblingUrl(url, 'migrated'));
  } catch (error) {
    await stop();
    throw error;
  }
  project.provide('postgresUrl', url);
  return stop;
}
