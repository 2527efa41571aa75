import { storableText } from '@/lib/core/trace/text';
import { db, type Row } from '../db';
import { refund, spend, type Limit } from '../rate-limit';
import { verifyPassword } from './password';
import { hashToken } from './token';

const WINDOW = { seconds: 15 * 60, what: 'failed sign-ins' };

export function accountLimit(email: string): Limit {
  return { ...WINDOW, key: `sign-in:account:${hashToken(email)}`, most: 10 };
}

/** The account that these credentials open, or null. Throws once too many have failed. */
export async function checkCredentials(
  email: string,
  password: string,
  clientAddress: string,
): Promise<Row.User | null> {
  const address = storableText(email).trim().toLowerCase();
  // Spent before the check and refunded after, so a burst cannot outrun the count.
  const limits = [
    { ...WINDOW, key: `sign-in:client:${hashToken(clientAddress)}`, most: 300 },
    accountLimit(address),
  ];
  for (const limit of limits) await spend(limit);

  const user = await db().user.findUnique({ where: { email: address } });
  if (!(await verifyPassword(password, user?.passwordHash ?? null))) return null;
  for (const limit of limits) await refund(limit);
  return user;
}
