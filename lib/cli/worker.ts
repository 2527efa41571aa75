import type { Command } from 'commander';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { lowerOwnPriority } from '@/lib/server/platform/priority';
import { runWorker } from '@/lib/server/platform/jobs/run-worker';
import { showPresence } from '@/lib/server/platform/jobs/worker-presence';
import { JOB_KINDS, PERIODIC_TASKS } from '@/lib/server/serve/jobs';
import { stopSignal } from '@/lib/server/serve/processes';

export function register(program: Command): void {
  program
    .command('worker')
    .description('Run imports, releases and evaluations; serve starts one worker itself')
    .action(async () => {
      lowerOwnPriority();
      const signal = stopSignal();
      const sayReady = () => process.connected && process.send?.('ready');
      await withDatabase(() =>
        Promise.all([showPresence(signal, sayReady), runWorker(JOB_KINDS, PERIODIC_TASKS, signal)]),
      );
      process.exit(0);
    });
}
