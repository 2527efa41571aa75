import { createHash, randomBytes } from 'node:crypto';
import { Refusal } from '@/lib/core/errors';
import { userActor, type UserActor } from '../context';
import { db } from '../db';
import { spend } from '../rate-limit';

/** A fast hash is enough: a token has 256 random bits. */
export function hashToken(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

export function newToken(prefix = ''): { token: string; tokenHash: string } {
  const token = prefix + randomBytes(32).toString('base64url');
  return { token, tokenHash: hashToken(token) };
}

/** A project token serves every agent of a harness at once. */
export const REQUESTS_A_MINUTE = { personal: 3000, project: 30_000 };

/** The owner of the token in an Authorization header. Each call counts against its limit. */
export async function tokenActor(authorization: string): Promise<UserActor> {
  const token = /^Bearer +(\S+)$/i.exec(authorization.trim())?.[1];
  if (!token) throw new Refusal('unauthenticated', 'Send "Authorization: Bearer TOKEN".');
  const row = await db().apiToken.findFirst({
    where: { tokenHash: hashToken(token), revokedAt: null },
    include: { user: true },
  });
  if (!row) throw new Refusal('unauthenticated', 'This token is unknown or has been revoked.');

  const { id, projectId, lastUsedAt } = row;
  const most = projectId === null ? REQUESTS_A_MINUTE.personal : REQUESTS_A_MINUTE.project;
  await spend({ key: `token:${id}`, most, seconds: 60, what: 'requests with this token' });
  if (Date.now() - (lastUsedAt?.getTime() ?? 0) > 60_000) {
    await db().apiToken.updateMany({ where: { id }, data: { lastUsedAt: new Date() } });
  }
  return userActor({ ...row.user, token: { id, projectId } });
}
