import type { Command } from 'commander';
import { describeSide, describeTotals } from '@/lib/core/release/comparison';
import { compareReleases } from '@/lib/formats/release/compare';
import { openReleaseFiles, withReleaseFiles } from '@/lib/formats/release/read';

export function register(program: Command): void {
  program
    .command('compare')
    .description('List what changed from one release to another.')
    .argument('<from>', 'the earlier release, as a folder or a zip archive')
    .argument('<to>', 'the later release')
    .option('--json', 'print the result as JSON')
    .action(async (from: string, to: string, options: { json?: boolean }) => {
      const result = await withReleaseFiles(from, (earlier) =>
        withReleaseFiles(to, async (later) =>
          compareReleases(await openReleaseFiles(earlier), await openReleaseFiles(later)),
        ),
      );
      const lines = [
        `${result.from} to ${result.to}: ${describeTotals(result)}`,
        ...result.runs.map(({ run, sourceId, changes, before, after }) =>
          [
            run,
            sourceId,
            changes.join(','),
            `${describeSide(before)} -> ${describeSide(after)}`,
          ].join('\t'),
        ),
      ];
      process.stdout.write(`${options.json ? JSON.stringify(result) : lines.join('\n')}\n`);
    });
}
