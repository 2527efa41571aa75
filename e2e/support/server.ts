import { test } from '@playwright/test';
import { faultline } from '@/test/support/processes';
import { startServer, type Server } from '@/test/support/server';

/** Runs a command on the shared server's data. */
export function cli(...args: string[]) {
  const { FAULTLINE_DATA, DATABASE_URL } = process.env;
  return faultline(args, { FAULTLINE_DATA, DATABASE_URL });
}

/** Gives a test an installation of its own that nobody has signed in to; `baseURL` points at it. */
export const freshInstallTest = test.extend<{ server: Server }>({
  server: async ({ browserName: _browserName }, provide) => {
    const server = await startServer({ dev: Boolean(process.env.E2E_DEV) });
    await provide(server);
    await server.stop();
  },
  baseURL: ({ server }, provide) => provide(server.url),
});
