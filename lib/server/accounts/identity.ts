import * as contracts from '@/lib/core/api/accounts';
import { writeAudit } from '../platform/audit';
import type { Db, Row } from '../platform/db';
import { openLink } from './links';

/** Held until commit by whoever is about to give an account this address. */
export async function lockAddress(db: Db, email: string): Promise<void> {
  await db.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('address'), hashtext(${email}))`;
}

export function openInvitations(db: Db, email: string): Promise<Row.AccessLink[]> {
  return db.accessLink.findMany({ where: { kind: 'invite', email, ...openLink() } });
}

/**
 * Stores a new name or address. Pages show a person's past work under their present name, so each
 * of their projects' audit logs records what it was before.
 */
export async function changeIdentity(
  db: Db,
  user: Row.User,
  change: Partial<Pick<Row.User, 'name' | 'email' | 'emailUnproven'>>,
): Promise<Row.User> {
  const changed = await db.user.update({ where: { id: user.id }, data: change });
  const detail = {
    ...(changed.name !== user.name && { oldName: user.name, newName: changed.name }),
    ...(changed.email !== user.email && { oldAddress: user.email, newAddress: changed.email }),
  };
  if (Object.keys(detail).length === 0) return changed;
  const action = contracts.updateAccount.id;
  for (const { projectId } of await db.member.findMany({ where: { userId: user.id } })) {
    await writeAudit(db, { action, projectId, userId: user.id, detail });
  }
  return changed;
}
