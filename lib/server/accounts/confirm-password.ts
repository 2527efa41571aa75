import { Refusal } from '@/lib/core/errors';
import { accountLimit } from '../platform/auth/check-credentials';
import { verifyPassword } from '../platform/auth/password';
import type { Row } from '../platform/db';
import { refund, spend } from '../platform/rate-limit';

/** For changes that would let someone at an unattended browser keep the account. */
export async function confirmPassword(user: Row.User, given: string): Promise<void> {
  // Counted outside the transaction, which a wrong guess rolls back.
  await spend(accountLimit(user.email));
  if (!(await verifyPassword(given, user.passwordHash))) {
    throw new Refusal('invalid', 'That is not your current password.');
  }
  await refund(accountLimit(user.email));
}
