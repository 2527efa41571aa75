import * as contracts from '@/lib/core/api/accounts';
import { Refusal } from '@/lib/core/errors';
import { accountLimit } from '../platform/auth/check-credentials';
import { verifyPassword } from '../platform/auth/password';
import { requireSession } from '../platform/context';
import { operation } from '../platform/operation';
import { refund, spend } from '../platform/rate-limit';
import { replacePassword } from './replace-password';

export const changePassword = operation(contracts.changePassword, async (ctx, input) => {
  const user = await ctx.db.user.findUniqueOrThrow({ where: { id: requireSession(ctx).id } });
  if (user.passwordHash) {
    // Counted outside the transaction, which a wrong guess rolls back.
    await spend(accountLimit(user.email));
    if (!(await verifyPassword(input.current, user.passwordHash))) {
      throw new Refusal('invalid', 'That is not your current password.');
    }
    await refund(accountLimit(user.email));
  }
  await replacePassword(ctx.db, user.id, input.password);
  return { ok: true as const };
});
