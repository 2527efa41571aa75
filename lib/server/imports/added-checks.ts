import type { Grading } from '@/lib/core/trace/grading';
import type { Db } from '../platform/db';

/*
 * Several imports can each add checks to one run's grading, as a report does to a trace. Each added
 * check is stored with its import's id, for an undo. Reading a grading through its schema drops that.
 */

export async function appendChecks(
  tx: Db,
  added: { key: number; checks: Grading }[],
  importId?: string,
): Promise<void> {
  const rows = added.flatMap(({ key, checks }) =>
    checks.map((check) => ({ key, item: { ...check, importId } })),
  );
  if (!rows.length) return;
  await tx.$executeRaw`
    WITH added AS (
      SELECT (entry ->> 'key')::int AS key, json_agg(entry -> 'item' ORDER BY place) AS checks
      FROM json_array_elements(${JSON.stringify(rows)}::json) WITH ORDINALITY given(entry, place)
      GROUP BY 1)
    UPDATE "Run" r SET grading = (
      SELECT json_agg(item ORDER BY side, place)
      FROM (VALUES (1, r.grading), (2, added.checks)) lists(side, list),
        json_array_elements(list) WITH ORDINALITY items(item, place))
    FROM added WHERE r.id = added.key`;
}

export async function removeChecks(tx: Db, runIds: number[], importId: string): Promise<void> {
  await tx.$executeRaw`
    UPDATE "Run" SET grading = (
      SELECT json_agg(item ORDER BY place)
      FROM json_array_elements(grading) WITH ORDINALITY items(item, place)
      WHERE item ->> 'importId' IS DISTINCT FROM ${importId})
    WHERE id = ANY(${runIds}::int[])`;
}
