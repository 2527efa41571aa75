import * as contracts from '@/lib/core/api/members';
import { Refusal } from '@/lib/core/errors';
import { operation } from '../platform/operation';

export const revokeInvitation = operation(contracts.revokeInvitation, async (ctx, input) => {
  const { count } = await ctx.db.accessLink.deleteMany({
    where: { id: input.invitation, projectId: ctx.project.id, kind: 'invite', usedAt: null },
  });
  if (count === 0) throw new Refusal('not_found', 'This project has no such open invitation.');
  return { ok: true as const };
});
