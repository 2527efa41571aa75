import { mkdirSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import { writeBackup } from '@/lib/server/platform/backup/write-backup';
import { withDatabaseAsFound } from '@/lib/server/platform/database/open-database';
import { printResult } from './output';

function checkTarget(file: string, force: boolean): void {
  const existing = statSync(file, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) {
    throw new Refusal('invalid', `${file} is not a file. Give a name such as faultline.zip.`);
  }
  if (existing?.size && !force) {
    throw new Refusal(
      'conflict',
      `${file} exists. Choose another name, or replace it with --force.`,
    );
  }
}

export function register(program: Command): void {
  program
    .command('backup')
    .description('Write everything, stored files included, to one file; safe while people work')
    .argument('<file>', 'the zip file to write')
    .option('--force', 'replace the file if it exists', false)
    .option('--json', 'print the result as JSON')
    .action(async (file: string, options: { force: boolean; json?: boolean }) => {
      checkTarget(file, options.force);
      mkdirSync(path.dirname(file), { recursive: true });
      // Not migrated first: a backup taken before an upgrade must suit the older version too.
      const result = await withDatabaseAsFound((url) => writeBackup(url, file));
      for (const digest of result.damaged) {
        console.error(`The stored file ${digest} is damaged, so a restore will leave it out.`);
        process.exitCode = 1;
      }
      if (result.missing.length) {
        console.error(
          `The backup lacks ${plural(result.missing.length, 'stored file')} that the database names. Set FAULTLINE_DATA and the S3 settings as the server has them.`,
        );
        process.exitCode = 1;
      }
      const counts = `rows: ${result.rows}, stored files: ${result.files}`;
      printResult(options, { file, ...result }, `Wrote ${file} (${counts}).`);
    });
}
