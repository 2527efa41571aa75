import { Refusal } from '@/lib/core/errors';

/** A cursor is the id of the last row of the page before. */
export function cursorId(cursor: string | undefined): number | undefined {
  if (cursor === undefined) return undefined;
  if (!/^\d{1,9}$/.test(cursor)) throw new Refusal('invalid', 'cursor: use a nextCursor as given.');
  return Number(cursor);
}

/** Takes up to `limit + 1` rows; the extra one only shows that there is another page. */
export function toPage<Row extends { id: number }, Item>(
  rows: Row[],
  limit: number,
  toItem: (row: Row) => Item,
): { items: Item[]; nextCursor: string | null } {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit).map(toItem), nextCursor: last ? String(last.id) : null };
}
