import { rmSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { scratchFolder } from './processes';
import { startServer, type ServerOptions } from './server';

/** A folder that is removed when the test ends. */
export function testFolder() {
  const folder = scratchFolder();
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A server that is stopped when the test ends, even if the test fails. */
export async function testServer(options?: ServerOptions) {
  const server = await startServer(options);
  onTestFinished(async () => void (await server.stop()));
  return server;
}
