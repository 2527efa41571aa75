import { mkdirSync, writeFileSync } from 'node:fs';
import { dataFolder } from '@/lib/server/platform/data-folder';
import { startServer } from '@/test/support/server';

/** One server for the whole run, on its own data folder, unless E2E_URL names one that is running. */
export default async function setup() {
  if (process.env.E2E_URL) {
    process.env.E2E_BASE_URL = process.env.E2E_URL;
    process.env.FAULTLINE_DATA = dataFolder();
    return;
  }
  const server = await startServer({ dev: Boolean(process.env.E2E_DEV) });
  process.env.E2E_BASE_URL = server.url;
  process.env.FAULTLINE_DATA = server.data;
  delete process.env.DATABASE_URL;
  return async () => {
    await server.stop();
    mkdirSync('test-results', { recursive: true });
    writeFileSync('test-results/server.log', server.log());
  };
}
