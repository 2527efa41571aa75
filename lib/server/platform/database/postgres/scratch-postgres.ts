import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { holdPrivatePostgres } from './private-postgres';

/** A throwaway cluster for tests and schema tools. It trades durability for speed. */
export async function startScratchPostgres(): Promise<{ url: string; stop(): Promise<void> }> {
  const folder = await mkdtemp(path.join(tmpdir(), 'faultline-scratch-'));
  const { url, session, release } = await holdPrivatePostgres(folder);
  await session.query('ALTER SYSTEM SET fsync = off');
  await session.query('SELECT pg_reload_conf()');
  return {
    url,
    async stop() {
      await release();
      await rm(folder, { recursive: true, force: true });
    },
  };
}
