import { Refusal } from '@/lib/core/errors';
import { can, ROLES, type Role } from '@/lib/core/protocol/permissions';
import { settleRuns } from '../labels/settle-runs';
import type { ProjectContext } from '../platform/context';

/** Sets a member's roles and takes back whatever the lost ones held. No roles removes them. */
export async function changeRoles(
  ctx: ProjectContext,
  userId: string,
  given: Role[],
): Promise<void> {
  const { db, project } = ctx;
  const roles = ROLES.filter((role) => given.includes(role));
  const member = { projectId: project.id, userId };

  // Two leads who remove each other at once must not both succeed.
  await db.$executeRaw`SELECT 1 FROM "Project" WHERE id = ${project.id} FOR NO KEY UPDATE`;
  const { count } = roles.length
    ? await db.member.updateMany({ where: member, data: { roles } })
    : await db.member.deleteMany({ where: member });
  if (count === 0) throw new Refusal('not_found', 'This project has no such member.');
  if (!(await db.member.count({ where: { projectId: project.id, roles: { has: 'lead' } } }))) {
    throw new Refusal('conflict', 'A project needs a lead. Give someone else that role first.');
  }

  if (!can(roles, 'review')) {
    const leases = await db.assignment.updateManyAndReturn({
      where: { ...member, state: 'active' },
      data: { state: 'expired' },
      select: { runId: true },
    });
    await settleRuns(
      db,
      project,
      leases.map((lease) => lease.runId),
    );
  }
  if (!can(roles, 'adjudicate')) {
    await db.run.updateMany({
      where: { projectId: project.id, state: 'disputed', rulingLeaseUserId: userId },
      data: { rulingLeaseUserId: null, rulingLeaseUntil: null },
    });
  }
  if (!can(roles, 'manage')) {
    // Otherwise a removed lead could come back through a link that they kept.
    await db.accessLink.deleteMany({
      where: { projectId: project.id, createdBy: userId, usedAt: null },
    });
  }
  await ctx.audit({ detail: { user: userId, roles } });
}
