import * as contracts from '@/lib/core/api/members';
import { issueLink } from '../accounts/links';
import { operation } from '../platform/operation';

export const inviteMember = operation(contracts.inviteMember, async (ctx, { roles, email }) => {
  const link = await issueLink(ctx.db, {
    kind: 'invite',
    projectId: ctx.project.id,
    roles,
    email,
    createdBy: ctx.userId,
  });
  await ctx.audit({ detail: { roles, email } });
  return link;
});
