import * as contracts from '@/lib/core/api/members';
import { Refusal } from '@/lib/core/errors';
import { issueLink } from '../accounts/links';
import { requireSession } from '../platform/context';
import { operation } from '../platform/operation';

export const issueReset = operation(contracts.issueReset, async (ctx, input) => {
  const { db, project } = ctx;
  const lead = requireSession(ctx);
  const user = await db.user.findFirst({
    where: { id: input.user, members: { some: { projectId: project.id } } },
  });
  if (!user) throw new Refusal('not_found', 'This project has no such member.');

  // Whoever holds the link holds the account, and with it every project that the account is in.
  const beyondReach = await db.member.count({
    where: {
      userId: user.id,
      project: { members: { none: { userId: lead.id, roles: { has: 'lead' } } } },
    },
  });
  if (beyondReach > 0 || user.isOperator) {
    throw new Refusal(
      'conflict',
      `This account reaches beyond the projects that you lead. Ask the operator to run: faultline recover --email ${user.email}`,
    );
  }
  await ctx.audit({ detail: { user: user.id } });
  return issueLink(db, {
    kind: 'reset',
    userId: user.id,
    projectId: project.id,
    createdBy: lead.id,
  });
});
