import type { Command } from 'commander';
import { describeSide, describeTotals } from '@/lib/core/release/comparison';
import { compareReleases } from '@/lib/formats/release/compare';
import { openReleaseFiles, withReleaseFiles } from '@/lib/formats/release/read';
import { printResult } from './output';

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
      const runs = result.runs.map(
        ({ run, sourceId, changes, before, after }) =>
          `${run}\t${sourceId}\t${changes.join(',')}\t${describeSide(before)} -> ${describeSide(after)}`,
      );
      const totals = `${result.from} to ${result.to}: ${describeTotals(result)}`;
      printResult(options, result, [totals, ...runs].join('\n'));
    });
}
