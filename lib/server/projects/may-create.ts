import { Refusal } from '@/lib/core/errors';
import { requireUser, type Context } from '../platform/context';

/** A project's lead can invite new accounts, so making one is kept to people who already can. */
export async function mayCreateProjects(ctx: Context): Promise<boolean> {
  const user = requireUser(ctx);
  if (user.isOperator) return true;
  return (await ctx.db.member.count({ where: { userId: user.id, roles: { has: 'lead' } } })) > 0;
}

export async function requireMayCreate(ctx: Context): Promise<void> {
  if (await mayCreateProjects(ctx)) return;
  throw new Refusal('forbidden', 'Only someone who already leads a project can create one.');
}
