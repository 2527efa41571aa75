import type { Command } from 'commander';
import { OPERATOR } from '@/lib/server/platform/context';
import { withdrawRelease } from '@/lib/server/releases';
import { withProject } from './project';

export function register(program: Command): void {
  program
    .command('withdraw')
    .description('Stop serving and evaluating a release, for good')
    .requiredOption('--project <name>', 'the project')
    .requiredOption('--name <version>', 'the name of the release')
    .option('--reason <text>', 'shown to leads on the release’s page')
    .action(({ project, name, reason }: { project: string; name: string; reason?: string }) =>
      withProject(project, async (slug) => {
        await withdrawRelease(OPERATOR, { project: slug, release: name, reason });
        console.log(
          `Release ${name} is withdrawn. Copies that were already made are not affected.`,
        );
      }),
    );
}
