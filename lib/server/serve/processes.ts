import { fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { Refusal } from '@/lib/core/errors';
import { appRoot } from '../platform/data-folder';
import { log } from '../platform/log';
import { pause } from '../platform/pause';

/** How long a process may take to finish its work once it is asked to stop. */
export const GRACE_MS = 15_000;
/** A process whose parent was killed stops sooner: a new server may be waiting for its port. */
const ORPHAN_GRACE_MS = 1000;

/** Aborts on Ctrl-C, on SIGTERM or SIGHUP, or when the `faultline serve` that started us is killed. */
export function stopSignal(graceMs = GRACE_MS): AbortSignal {
  const controller = new AbortController();
  const stop = (withinMs: number) => {
    controller.abort();
    setTimeout(() => process.exit(1), withinMs).unref();
  };
  // Not `once`: under npm, Ctrl-C arrives twice, from the terminal and from npm.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stop(graceMs));
  process.on('disconnect', () => stop(ORPHAN_GRACE_MS));
  if (process.send && !process.connected) stop(ORPHAN_GRACE_MS);
  // Losing the terminal, or the disk that holds the log, is no reason to stop serving.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  return controller.signal;
}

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
