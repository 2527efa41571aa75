import { Refusal } from '@/lib/core/errors';
import { writeAudit } from '../platform/audit';
import { transaction } from '../platform/db';
import { issueLink } from './links';

/** A reset link for an account, by default the first. For the operator's command line alone. */
export function recoverAccount(email?: string): Promise<{ email: string; path: string }> {
  return transaction(async (db) => {
    const user = await db.user.findFirst({
      where: email ? { email: email.trim().toLowerCase() } : { isOperator: true },
    });
    if (!user) {
      const none = 'There is no account yet. Start the server and open the link that it prints.';
      throw new Refusal('not_found', email ? `There is no account for ${email}.` : none);
    }
    const { path } = await issueLink(db, { kind: 'reset', userId: user.id });
    await writeAudit(db, { action: 'account.recover', detail: { user: user.id } });
    return { email: user.email, path };
  });
}
