import type { Command } from 'commander';
import { describeSide, describeTotals } from '@/lib/core/release/comparison';
import { compareReleases } from '@/lib/formats/release/compare';
import { openReleaseFolder } from '@/lib/formats/release/read';

export function register(program: Command): void {
  program
    .command('compare')
    .description('List what changed from one release to another.')
    .argument('<from>', 'the earlier release folder')
    .argument('<to>', 'the later release folder')
    .option('--json', 'print the result as JSON')
    .action(async (from: string, to: string, options: { json?: boolean }) => {
      const result = await compareReleases(
        await openReleaseFolder(from),
        await openReleaseFolder(to),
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
