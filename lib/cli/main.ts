import { Command, CommanderError } from 'commander';
import { errorMessage } from '@/lib/core/errors';

type CommandModule = { register(program: Command): void };

/**
 * Only the command that is asked for is loaded, so that `convert` does not load the database code.
 */
const COMMANDS: Record<string, () => Promise<CommandModule>> = {
  open: () => import('./open'),
  serve: () => import('./serve'),
  web: () => import('./web'),
  worker: () => import('./worker'),

  convert: () => import('./convert'),
  import: () => import('./import'),
  'undo-import': () => import('./undo-import'),

  agreement: () => import('./agreement'),

  release: () => import('./release'),
  verify: () => import('./verify'),
  compare: () => import('./compare'),
  masks: () => import('./masks'),
  withdraw: () => import('./withdraw'),

  eval: () => import('./eval'),
  train: () => import('./train'),
  replay: () => import('./replay'),

  insights: () => import('./insights'),
  diagnose: () => import('./diagnose'),
  mcp: () => import('./mcp'),
  check: () => import('./check'),

  backup: () => import('./backup'),
  restore: () => import('./restore'),

  recover: () => import('./recover'),
  'unused-files': () => import('./unused-files'),
};

/** Exits with 0 for success, 1 if anything was rejected or failed, and 2 for wrong usage. */
export async function main(argv: string[]): Promise<void> {
  const program = new Command('faultline')
    .description('Find the step that broke an AI-agent run.')
    .showHelpAfterError('Add --help for usage.')
    .exitOverride();
  const asked = Object.entries(COMMANDS).filter(([name]) => name === argv[2]);
  try {
    for (const [, load] of asked.length ? asked : Object.entries(COMMANDS)) {
      (await load()).register(program);
    }
    await program.parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
      return;
    }
    process.stderr.write(`faultline: ${errorMessage(error)}\n`);
    process.exitCode = 1;
  }
}
