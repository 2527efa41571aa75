import { hashPassword } from '../platform/auth/password';
import type { Db } from '../platform/db';

/** Sets or removes a password, and ends every sign-in and reset link made before. */
export async function replacePassword(
  db: Db,
  userId: string,
  password: string | null,
): Promise<void> {
  const passwordHash = password === null ? null : await hashPassword(password);
  await db.user.update({
    where: { id: userId },
    data: { passwordHash, sessionVersion: { increment: 1 } },
  });
  await db.accessLink.deleteMany({ where: { kind: 'reset', userId, usedAt: null } });
}

export async function revokeAllTokens(db: Db, userId: string): Promise<void> {
  await db.apiToken.updateMany({
    where: { userId, revokedAt: null },
    data: { revokedAt: new Date() },
  });
}
