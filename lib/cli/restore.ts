import type { Command } from 'commander';
import { summarise } from '@/lib/server/platform/backup/manifest';
import { restoreBackup, withVerifiedBackup } from '@/lib/server/platform/backup/restore-backup';
import { refuseRootInOthersFolder } from '@/lib/server/platform/data-folder';
import { withDatabaseAsFound } from '@/lib/server/platform/database/open-database';
import { printResult } from './output';

export function register(program: Command): void {
  program
    .command('restore')
    .description('Verify a backup, then load it into an empty data folder or database')
    .argument('<file>', 'a file written by faultline backup')
    .option('--verify-only', 'check the file and write nothing')
    .option('--json', 'print the result as JSON')
    .action(async (file: string, options: { verifyOnly?: boolean; json?: boolean }) => {
      if (!options.verifyOnly) await refuseRootInOthersFolder();
      const result = await withVerifiedBackup(file, async (backup) =>
        options.verifyOnly
          ? summarise(backup.manifest)
          : withDatabaseAsFound((url) => restoreBackup(url, backup)),
      );
      const done = options.verifyOnly ? 'Verified' : 'Restored';
      const text = `${done} the backup of ${result.createdAt} (rows: ${result.rows}, stored files: ${result.files}).`;
      printResult(options, { file, ...result }, text);
    });
}
