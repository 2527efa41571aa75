import * as contracts from '@/lib/core/api/members';
import { Refusal } from '@/lib/core/errors';
import { can, ROLES, type Role } from '@/lib/core/protocol/permissions';
import { settleRuns } from '../labels/settle-runs';
import { RUNS, visibleSql, type Viewer } from '../labels/visibility';
import { requireSession, type ProjectContext } from '../platform/context';
import { operation } from '../platform/operation';
import { lockAlone } from '../platform/project-lock';
import { issueLink, openLink } from './links';
import { requireMayReset } from './passwords';

export const listMembers = operation(contracts.listMembers, async ({ db, project, userId }) => {
  const members = await db.member.findMany({
    where: { projectId: project.id },
    include: { user: true },
    orderBy: [{ createdAt: 'asc' }, { userId: 'asc' }],
  });
  const links = await db.accessLink.findMany({
    where: { projectId: project.id, kind: 'invite', ...openLink() },
    orderBy: { createdAt: 'asc' },
  });
  return {
    items: members.map(({ user, roles }) => ({ ...user, roles, isYou: user.id === userId })),
    invitations: links.map((link) => ({ ...link, expiresAt: link.expiresAt.toISOString() })),
  };
});

/** Their role kept them from reviewing runs whose labels they could read. This record takes over. */
function exposeShownRuns(reader: Viewer): Promise<number> {
  const { db, userId } = reader;
  return db.$executeRaw`
    INSERT INTO "Exposure" ("runId", "userId") SELECT r.id, ${userId} FROM ${RUNS} r
    WHERE r."labelsShown" AND ${visibleSql(reader)}
      AND NOT EXISTS (SELECT 1 FROM "Exposure" WHERE "runId" = r.id AND "userId" = ${userId})
    ON CONFLICT DO NOTHING`;
}

/**
 * Sets a member's roles and frees the runs and links that they held through a lost role. An empty
 * list removes the member. The caller has the project's turn.
 */
async function changeRoles(ctx: ProjectContext, userId: string, given: Role[]): Promise<void> {
  const { db, project } = ctx;
  const roles = ROLES.filter((role) => given.includes(role));
  const member = { projectId: project.id, userId };

  const before = await db.member.findFirst({ where: member });
  if (!before) throw new Refusal('not_found', 'This project has no such member.');

  const stopsReading = can(before.roles, 'readLabels') && !can(roles, 'readLabels');
  const reader = { db, project, userId, roles: before.roles };
  // Nearly all are written before the lock, while nobody waits. A few runs may close in between.
  if (stopsReading) await exposeShownRuns(reader);
  await lockAlone(ctx);
  if (stopsReading) await exposeShownRuns(reader);

  if (roles.length) await db.member.updateMany({ where: member, data: { roles } });
  else await db.member.deleteMany({ where: member });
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
  await ctx.audit({ detail: { user: userId, roles, was: { roles: before.roles } } });
}

export const setMemberRoles = operation(
  contracts.setMemberRoles,
  async (ctx, input) => {
    await changeRoles(ctx, input.user, input.roles);
    return { ok: true as const };
  },
  { lock: 'turn' },
);

export const removeMember = operation(
  contracts.removeMember,
  async (ctx, input) => {
    await changeRoles(ctx, input.user, []);
    return { ok: true as const };
  },
  { lock: 'turn' },
);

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

export const revokeInvitation = operation(contracts.revokeInvitation, async (ctx, input) => {
  const { count } = await ctx.db.accessLink.deleteMany({
    where: { id: input.invitation, projectId: ctx.project.id, kind: 'invite', usedAt: null },
  });
  if (count === 0) throw new Refusal('not_found', 'This project has no such open invitation.');
  return { ok: true as const };
});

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
