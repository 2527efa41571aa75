import { InvalidArgumentError, type Command } from 'commander';
import { describeMask } from '@/lib/core/release/scan';
import { OPERATOR } from '@/lib/server/platform/context';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { resolveProject } from '@/lib/server/projects/create-project';
import { previewRelease, removeMask } from '@/lib/server/releases';
import { printable } from './input';

interface Options {
  project: string;
  remove?: number;
  json?: boolean;
}

function maskId(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Give the number of a listed mask.');
  return Number(text);
}

async function masks({ remove, json, ...options }: Options): Promise<void> {
  const project = (await resolveProject(options.project)).slug;
  if (remove !== undefined) {
    await removeMask(OPERATOR, { project, mask: remove });
    process.stderr.write(`Removed mask ${remove}.\n`);
  }
  const { masks } = await previewRelease(OPERATOR, { project });
  const lines = masks.map((mask) => `${mask.id}\t${printable(describeMask(mask))}`);
  const text = lines.join('\n') || 'The project has no masks.';
  process.stdout.write(`${json ? JSON.stringify({ masks }) : text}\n`);
}

export function register(program: Command): void {
  program
    .command('masks')
    .description('List what every release of a project masks, or remove a mask.')
    .requiredOption('--project <name>', 'the project')
    .option('--remove <id>', 'leave this mask off later releases', maskId)
    .option('--json', 'print the result as JSON')
    .action((options: Options) => withDatabase(() => masks(options)));
}
