import * as contracts from '@/lib/core/api/members';
import { operation } from '../platform/operation';

export const listMembers = operation(contracts.listMembers, async ({ db, project, userId }) => {
  const members = await db.member.findMany({
    where: { projectId: project.id },
    include: { user: true },
    orderBy: [{ createdAt: 'asc' }, { userId: 'asc' }],
  });
  const links = await db.accessLink.findMany({
    where: { projectId: project.id, kind: 'invite', usedAt: null, expiresAt: { gt: new Date() } },
    orderBy: { createdAt: 'asc' },
  });
  return {
    items: members.map(({ user, roles }) => ({ ...user, roles, isYou: user.id === userId })),
    invitations: links.map((link) => ({ ...link, expiresAt: link.expiresAt.toISOString() })),
  };
});
