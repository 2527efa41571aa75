import * as contracts from '@/lib/core/api/members';
import { Refusal } from '@/lib/core/errors';
import { issueLink } from '../accounts/links';
import { requireMayReset } from '../accounts/may-reset';
import { requireSession } from '../platform/context';
import { operation } from '../platform/operation';

export const issueReset = operation(contracts.issueReset, async (ctx, input) => {
  const { db, project } = ctx;
  const lead = requireSession(ctx);
  const user = await db.user.findFirst({
    where: { id: input.user, members: { some: { projectId: project.id } } },
  });
  if (!user) throw new Refusal('not_found', 'This project has no such member.');
  await requireMayReset(db, lead.id, user);
  await ctx.audit({ detail: { user: user.id } });
  return issueLink(db, {
    kind: 'reset',
    userId: user.id,
    projectId: project.id,
    createdBy: lead.id,
  });
});
