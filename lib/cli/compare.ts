import type { Command } from 'commander';
import { describeSide, describeTotals, type FieldChange } from '@/lib/core/release/comparison';
import { compareReleases } from '@/lib/formats/release/compare';
import { openReleaseFiles, withReleaseFiles } from '@/lib/formats/release/read';
import { printable, printResult } from './output';

function fieldLine({ name, before, after }: FieldChange): string {
  const side = (items: string[]): string => items.join('; ') || 'none';
  return printable(`  ${name}: ${side(before)} -> ${side(after)}`);
}

export function register(program: Command): void {
  program
    .command('compare')
    .description('List what changed from one release to another')
    .argument('<from>', 'the earlier release, as a folder or a zip archive')
    .argument('<to>', 'the later release')
    .option('--json', 'print the result as JSON')
    .action(async (from: string, to: string, options: { json?: boolean }) => {
      const result = await withReleaseFiles(from, (earlier) =>
        withReleaseFiles(to, async (later) =>
          compareReleases(await openReleaseFiles(earlier), await openReleaseFiles(later)),
        ),
      );
      const runs = result.runs.flatMap(({ run, sourceId, changes, before, after, fields }) => [
        [run, sourceId, changes.join(), `${describeSide(before)} -> ${describeSide(after)}`]
          .map(printable)
          .join('\t'),
        ...fields.map(fieldLine),
      ]);
      const totals = `${result.from} to ${result.to}: ${describeTotals(result)}`;
      printResult(options, result, [totals, ...runs].join('\n'));
    });
}
