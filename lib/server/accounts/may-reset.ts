import { Refusal } from '@/lib/core/errors';
import type { Db, Row } from '../platform/db';

/** Why this lead may not set this account's password, or null if they may. */
async function obstacle(db: Db, leadId: string, user: Row.User): Promise<string | null> {
  // Its owner would go on signing in, and joining projects, and never notice the password.
  if (user.oidcSubject) return 'This account uses single sign-on.';

  // Whoever holds the link holds the account, and with it every project that the account is in.
  const beyondReach = await db.member.count({
    where: {
      userId: user.id,
      project: { members: { none: { userId: leadId, roles: { has: 'lead' } } } },
    },
  });
  if (beyondReach === 0 && !user.isOperator) return null;
  return 'This account reaches beyond the projects that you lead.';
}

export async function requireMayReset(db: Db, leadId: string, user: Row.User): Promise<void> {
  const reason = await obstacle(db, leadId, user);
  if (!reason) return;
  throw new Refusal(
    'conflict',
    `${reason} Ask the operator to run: faultline recover --email ${user.email}`,
  );
}

/** Roles change in the day that a link lasts, so it works only while its maker could make it again. */
export async function mayStillReset(
  db: Db,
  { createdBy, projectId }: Row.AccessLink,
  user: Row.User,
): Promise<boolean> {
  const fromOperator = createdBy === null || projectId === null;
  if (fromOperator) return true;
  const isMember = await db.member.count({ where: { projectId, userId: user.id } });
  return isMember > 0 && !(await obstacle(db, createdBy, user));
}
