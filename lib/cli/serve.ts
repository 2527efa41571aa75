import type { Command } from 'commander';
import { createSetupLink } from '@/lib/server/accounts/links';
import { dataFolder } from '@/lib/server/platform/data-folder';
import { GRACE_MS, stopSignal } from '@/lib/server/serve/processes';
import { runServer } from '@/lib/server/serve/run-server';
import type { WebOptions } from '@/lib/server/serve/run-web';
import { withListenOptions } from './listen-options';

async function announce(ownUrl: string): Promise<void> {
  const publicUrl = URL.parse(process.env.NEXTAUTH_URL ?? '')?.origin;
  const lines = [`Faultline is ready at ${ownUrl}`, `Data folder: ${dataFolder()}`];
  const setupPath = await createSetupLink();
  if (setupPath)
    lines.push(
      '',
      'Open this one-time link to create the first account:',
      (publicUrl ?? ownUrl) + setupPath,
    );
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** `kill -9` of npm would leave the server running with nobody to stop it. */
function stopWithNpm(): void {
  if (!['start', 'dev'].includes(process.env.npm_lifecycle_event ?? '')) return;
  const parent = process.ppid;
  setInterval(() => process.ppid !== parent && process.emit('SIGTERM'), 250).unref();
}

/** Serves until it is told to stop. */
export function serve(
  options: WebOptions,
  onReady: (url: string, stopping: AbortSignal) => Promise<void>,
): Promise<void> {
  stopWithNpm();
  // Leaves time for the child processes to stop, and then for Postgres to write its checkpoint.
  const stopping = stopSignal(GRACE_MS * 8);
  return runServer(options, stopping, (url) => onReady(url, stopping));
}

export function register(program: Command): void {
  withListenOptions(program.command('serve'))
    .description('Run the app, with its database and a worker for long jobs')
    .action((options: WebOptions) => serve(options, announce));
}
