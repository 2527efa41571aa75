import { Refusal } from '@/lib/core/errors';
import { hashToken, newToken } from '../platform/auth/token';
import type { Db, Prisma, Row } from '../platform/db';

type LinkKind = Row.AccessLink['kind'];
type NewLink = Omit<Prisma.AccessLinkUncheckedCreateInput, 'tokenHash' | 'expiresAt'>;

const DAY = 24 * 60 * 60 * 1000;
const KINDS: Record<LinkKind, { page: string; lifetime: number }> = {
  setup: { page: 'setup', lifetime: 7 * DAY },
  invite: { page: 'join', lifetime: 14 * DAY },
  reset: { page: 'reset', lifetime: DAY },
};

export async function issueLink(
  db: Db,
  link: NewLink,
): Promise<{ id: string; path: string; expiresAt: string }> {
  const { token, tokenHash } = newToken();
  const { page, lifetime } = KINDS[link.kind];
  const expiresAt = new Date(Date.now() + lifetime);
  const { id } = await db.accessLink.create({ data: { ...link, tokenHash, expiresAt } });
  return { id, path: `/${page}/${token}`, expiresAt: expiresAt.toISOString() };
}

export function spent(): Refusal {
  return new Refusal('not_found', 'This link has been used, withdrawn or has expired.');
}

export async function findLink<Kind extends LinkKind>(
  db: Db,
  token: string,
  kinds: Kind[],
): Promise<Row.AccessLink & { kind: Kind; project: Row.Project | null }> {
  const link = await db.accessLink.findFirst({
    where: { tokenHash: hashToken(token), usedAt: null, expiresAt: { gt: new Date() } },
    include: { project: true },
  });
  const kind = kinds.find((wanted) => wanted === link?.kind);
  if (!link || !kind) throw spent();
  return { ...link, kind };
}

/** Of two people who use a link at once, one gets past this. */
export async function spendLink(db: Db, id: string): Promise<void> {
  const { count } = await db.accessLink.updateMany({
    where: { id, usedAt: null },
    data: { usedAt: new Date() },
  });
  if (count === 0) throw spent();
}
