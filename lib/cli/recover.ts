import type { Command } from 'commander';
import { recoverAccount } from '@/lib/server/accounts/passwords';
import { withDatabase } from '@/lib/server/platform/database/open-database';

export function register(program: Command): void {
  const usualUrl = process.env.NEXTAUTH_URL ?? `http://127.0.0.1:${process.env.PORT ?? 3000}`;
  program
    .command('recover')
    .description('Print a link that sets a new password for an account')
    .option('--email <address>', 'the account (default: the first one)')
    .option('--url <address>', 'where people reach the server', usualUrl)
    .action(async (options: { email?: string; url: string }) => {
      const { email, path } = await withDatabase(() => recoverAccount(options.email));
      process.stderr.write(`This link sets the password of ${email}. It works once, for a day.\n`);
      process.stdout.write(`${options.url.replace(/\/$/, '')}${path}\n`);
    });
}
