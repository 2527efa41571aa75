import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { vi } from 'vitest';
import { withConnection } from '@/lib/server/platform/database/postgres/connect';
import { clusterOwner } from '@/lib/server/platform/database/postgres/find-programs';
import { probePort } from '@/lib/server/platform/free-port';
import { scratchFolder } from './processes';

// Debian puts it in a folder that is not on an ordinary user's PATH.
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };

export const hasPgBouncer = spawnSync('pgbouncer', ['--version'], { env }).status === 0;

/** The real PgBouncer on loopback, before the server and user of `url`, with default settings. */
export async function startPgBouncer(url: string, mode: 'session' | 'transaction' | 'statement') {
  const target = new URL(url);
  const folder = scratchFolder();
  const port = await probePort();
  chmodSync(folder, 0o755);
  writeFileSync(path.join(folder, 'users.txt'), `"${target.username}" "${target.password}"\n`);
  const settings = `[databases]
* = host=${target.hostname} port=${target.port}
[pgbouncer]
pool_mode = ${mode}
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_file = users.txt
`;
  writeFileSync(path.join(folder, 'pgbouncer.ini'), settings);
  // Like Postgres, it refuses to run as root.
  const options = { ...clusterOwner(folder), cwd: folder, env, stdio: 'ignore' } as const;
  const child = spawn('pgbouncer', ['pgbouncer.ini'], options);
  const exited = once(child, 'exit');
  async function stop() {
    child.kill('SIGKILL');
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }

  /** The address of the same database through this pooler. */
  const through = (direct: string) => direct.replace(`:${target.port}/`, `:${port}/`);
  const answer = () => withConnection(through(url), async () => undefined);
  await vi.waitFor(answer, { timeout: 60_000, interval: 100 }).catch(async (error) => {
    await stop();
    throw error;
  });
  return { through, stop };
}

export type PgBouncer = Awaited<ReturnType<typeof startPgBouncer>>;
