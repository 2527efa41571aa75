import type { Command } from 'commander';
import { plural } from '@/lib/core/format';
import { verifyRelease } from '@/lib/formats/release/verify';
import { printResult } from './output';

export function register(program: Command): void {
  program
    .command('verify')
    .description('Check every byte of a release against its manifest')
    .argument('<dir>', 'the release, as a folder or a zip archive')
    .option('--json', 'print the result as JSON')
    .action(async (dir: string, options: { json?: boolean }) => {
      const { manifest, problems } = await verifyRelease(dir);
      const { name, digest, files } = manifest;
      const ok = problems.length === 0;
      const lines = ok
        ? [`Release ${name} is intact: ${plural(files.length, 'file')}, digest ${digest}`]
        : problems.map(({ path, problem }) => `${path}: ${problem}`);
      printResult(options, { ok, name, digest, files: files.length, problems }, lines.join('\n'));
      if (ok) return;
      process.stderr.write(`faultline: ${dir} does not match its manifest.\n`);
      process.exitCode = 1;
    });
}
