import type { RulingByline } from '@/lib/core/api/labels';
import type { Db, Row } from '../platform/db';
import { UNFILTERED } from './visibility';

type Made = Pick<Row.Ruling, 'runId' | 'userId' | 'source' | 'createdAt'>;

/**
 * Adds who made each ruling, and when. Someone who also reviewed the run stays unnamed unless
 * `nameReviewers` is set, because their ruling would show which review is theirs.
 */
export async function withBylines<T extends Made>(
  db: Db,
  rulings: T[],
  nameReviewers = false,
): Promise<(Omit<T, 'createdAt'> & RulingByline)[]> {
  if (rulings.length === 0) return [];
  const authors = await db.$queryRaw<{ id: string; name: string; reviewed: number[] }[]>`
    SELECT u.id, u.name, ARRAY(SELECT v."runId" FROM ${UNFILTERED.whoReviewed} v
      WHERE v."userId" = u.id AND v."runId" = ANY(${rulings.map(({ runId }) => runId)}::int[])) AS reviewed
    FROM "User" u WHERE u.id = ANY(${rulings.flatMap(({ userId }) => userId ?? [])}::text[])`;
  return rulings.map((ruling) => {
    const author = authors.find(({ id }) => id === ruling.userId);
    const hidden = !nameReviewers && author?.reviewed.includes(ruling.runId);
    const by = hidden ? null : (author?.name ?? ruling.source ?? 'a deleted account');
    return { ...ruling, by, createdAt: ruling.createdAt.toISOString() };
  });
}
