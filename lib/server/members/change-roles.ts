import { Refusal } from '@/lib/core/errors';
import { can, ROLES, type Role } from '@/lib/core/protocol/permissions';
import { settleRuns } from '../labels/settle-runs';
import { visibleSql } from '../labels/visibility';
import type { ProjectContext } from '../platform/context';

/**
 * Sets a member's roles and takes back whatever the lost ones held. No roles removes them. The
 * caller holds the project's lock alone.
 */
export async function changeRoles(
  ctx: ProjectContext,
  userId: string,
  given: Role[],
): Promise<void> {
  const { db, project } = ctx;
  const roles = ROLES.filter((role) => given.includes(role));
  const member = { projectId: project.id, userId };

  const before = await db.member.findFirst({ where: member });
  if (!before) throw new Refusal('not_found', 'This project has no such member.');
  if (roles.length) await db.member.updateMany({ where: member, data: { roles } });
  else await db.member.deleteMany({ where: member });
  if (!(await db.member.count({ where: { projectId: project.id, roles: { has: 'lead' } } }))) {
    throw new Refusal('conflict', 'A project needs a lead. Give someone else that role first.');
  }

  if (can(before.roles, 'readLabels') && !can(roles, 'readLabels')) {
    // Until now it was their role that kept them from reviewing runs whose labels they could read.
    await db.$executeRaw`
      INSERT INTO "Exposure" ("runId", "userId") SELECT r.id, ${userId} FROM "Run" r
      WHERE r."labelsShown" AND ${visibleSql({ db, project, userId, roles: before.roles })}
      ON CONFLICT DO NOTHING`;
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
  await ctx.audit({ detail: { user: userId, roles, was: { roles: before.roles } } });
}
