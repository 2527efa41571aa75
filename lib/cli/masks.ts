import { InvalidArgumentError, type Command } from 'commander';
import { describeMask } from '@/lib/core/release/scan';
import { OPERATOR } from '@/lib/server/platform/context';
import { previewRelease, removeMask } from '@/lib/server/releases';
import { printable, printResult, say } from './output';
import { withProject } from './project';

interface Options {
  project: string;
  remove?: number;
  json?: boolean;
}

function maskId(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Give the number of a listed mask.');
  return Number(text);
}

async function masks(project: string, { remove, json }: Options): Promise<void> {
  if (remove !== undefined) {
    await removeMask(OPERATOR, { project, mask: remove });
    say(`Removed mask ${remove}.`);
  }
  const { masks } = await previewRelease(OPERATOR, { project });
  const lines = masks.map((mask) => `${mask.id}\t${printable(describeMask(mask))}`);
  printResult({ json }, { masks }, lines.join('\n') || 'The project has no masks.');
}

export function register(program: Command): void {
  program
    .command('masks')
    .description('List what every release of a project masks, or remove a mask')
    .requiredOption('--project <name>', 'the project')
    .option('--remove <id>', 'leave this mask off later releases', maskId)
    .option('--json', 'print the result as JSON')
    .action((options: Options) => withProject(options.project, (slug) => masks(slug, options)));
}
