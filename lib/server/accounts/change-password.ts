import * as contracts from '@/lib/core/api/accounts';
import { requireSession } from '../platform/context';
import { operation } from '../platform/operation';
import { confirmPassword } from './confirm-password';
import { replacePassword } from './replace-password';

export const changePassword = operation(contracts.changePassword, async (ctx, input) => {
  const user = await ctx.db.user.findUniqueOrThrow({ where: { id: requireSession(ctx).id } });
  if (user.passwordHash) await confirmPassword(user, input.current);
  await replacePassword(ctx.db, user.id, input.password);
  return { ok: true as const };
});
