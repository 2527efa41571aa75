import { fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { Refusal } from '@/lib/core/errors';
import { appRoot } from '../platform/data-folder';
import { log } from '../platform/log';
import { pause } from '../platform/pause';
import { GRACE_MS } from './stop-signal';

const RESTART_MS = 1000;

export interface Supervised {
  /** Rejects if the first process ends before it says that it is ready. */
  ready: Promise<void>;
  stop(): Promise<void>;
}

/** Keeps one `faultline` command running, starting it again whenever it ends. */
export function supervise(args: string[], env: Record<string, string>): Supervised {
  const stopping = new AbortController();
  const launch = () =>
    fork(path.join(appRoot(), 'bin', 'faultline.mjs'), args, {
      cwd: appRoot(),
      env: { ...process.env, ...env },
      stdio: ['ignore', 2, 2, 'ipc'],
    });
  let child = launch();
  const ready = new Promise<void>((resolve, reject) => {
    child.once('message', () => resolve());
    child.once('exit', () =>
      reject(new Refusal('internal', `The ${args[0]} process did not start.`)),
    );
  });
  // The caller need not wait for readiness.
  ready.catch(() => undefined);

  async function keepRunning() {
    for (;;) {
      const [status, killedBy] = await once(child, 'exit');
      if (!(await pause(RESTART_MS, stopping.signal))) return;
      log.error({ process: args[0], status, killedBy }, 'process ended; starting it again');
      child = launch();
    }
  }
  const running = keepRunning();

  return {
    ready,
    async stop() {
      stopping.abort();
      child.kill('SIGTERM');
      const overdue = setTimeout(() => child.kill('SIGKILL'), GRACE_MS + 1000);
      await running;
      clearTimeout(overdue);
    },
  };
}
