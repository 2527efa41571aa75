import { Refusal } from '@/lib/core/errors';
import { ROLES } from '@/lib/core/protocol/permissions';
import type { Db, Row } from '../platform/db';

/** Gives someone an invitation's roles, on top of any that they have. */
export async function joinProject(
  db: Db,
  link: Row.AccessLink,
  user: { id: string; email: string },
): Promise<void> {
  if (link.projectId === null) return;
  if (link.email && link.email !== user.email) {
    throw new Refusal('forbidden', `This invitation is for ${link.email}.`);
  }
  const key = { projectId: link.projectId, userId: user.id };
  const member = await db.member.findUnique({ where: { projectId_userId: key } });
  const roles = ROLES.filter((role) => link.roles.includes(role) || member?.roles.includes(role));
  await db.member.upsert({
    where: { projectId_userId: key },
    create: { ...key, roles },
    update: { roles },
  });
}
