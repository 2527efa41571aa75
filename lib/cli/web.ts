import type { Command } from 'commander';
import { stopSignal } from '@/lib/server/serve/processes';
import { runWeb, type WebOptions } from '@/lib/server/serve/run-web';
import { withListenOptions } from './listen-options';

/** The process that `serve` starts for pages and the API. */
export function register(program: Command): void {
  withListenOptions(program.command('web', { hidden: true })).action(
    async (options: WebOptions) => {
      await runWeb(options, stopSignal());
      process.exit(0);
    },
  );
}
