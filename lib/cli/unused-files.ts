import type { Command } from 'commander';
import { plural } from '@/lib/core/format';
import { findUnusedBlobs } from '@/lib/server/platform/blobs/unused';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { printResult } from './output';

export function register(program: Command): void {
  program
    .command('unused-files')
    .description('Count the stored files that nothing in the database uses')
    .option('--remove', 'have the server remove them, in about an hour', false)
    .option('--json', 'print the result as JSON')
    .action(async (options: { remove: boolean; json?: boolean }) => {
      const found = await withDatabase(() => findUnusedBlobs(options.remove));
      const count = `Found ${plural(found.files, 'unused file')} (${plural(found.bytes, 'byte')}).`;
      const next = options.remove
        ? 'A running server removes them in about an hour.'
        : 'If no other database shares this data folder or bucket, remove them with --remove.';
      printResult(options, found, found.files ? `${count} ${next}` : 'No stored file is unused.');
    });
}
