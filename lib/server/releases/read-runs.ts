import { runSchema, type Run, type Source } from '@/lib/core/trace/run';
import type { Table } from '../labels/visibility';
import type { Db, Row } from '../platform/db';

const PAGE = { runs: 200, characters: 1_000_000 };

export interface RunSize {
  key: number;
  size: number;
}

/** The runs of a table, in an order that no import or locale can change. */
export function runSizes(db: Db, table: Table<Row.Run>): Promise<RunSize[]> {
  return db.$queryRaw<RunSize[]>`
    SELECT r.id AS key, octet_length(r.task) + coalesce(octet_length(r.grading::text), 0) +
      (SELECT coalesce(sum(size), 0) FROM "Step" WHERE "runId" = r.id)::float8 AS size
    FROM ${table} r ORDER BY r.digest COLLATE "C"`;
}

function* pages(runs: RunSize[]): Generator<number[]> {
  let page: number[] = [];
  let characters = 0;
  for (const { key, size } of runs) {
    if (page.length === PAGE.runs || (page.length && characters + size > PAGE.characters)) {
      yield page;
      [page, characters] = [[], 0];
    }
    page.push(key);
    characters += size;
  }
  if (page.length) yield page;
}

function withoutNulls(row: object): object {
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null));
}

export function toSource(row: Row.Source, format: string | null = null): Source {
  return runSchema.shape.source.parse(withoutNulls({ ...row, format }));
}

/** Whole runs without their labels, a few megabytes at a time. */
export async function* readRuns(
  db: Db,
  table: Table<Row.Run>,
  runs: RunSize[],
): AsyncGenerator<{ row: Row.Run; run: Run }[]> {
  for (const keys of pages(runs)) {
    const rows = await db.$queryRaw<(Row.Run & { source: Row.Source })[]>`
      SELECT r.*, to_jsonb(s) AS source FROM ${table} r JOIN "Source" s ON s.id = r."sourceKey"
      WHERE r.id = ANY(${keys}::int[]) ORDER BY array_position(${keys}::int[], r.id)`;
    const steps = await db.step.findMany({
      where: { runId: { in: keys } },
      orderBy: [{ runId: 'asc' }, { number: 'asc' }],
      omit: { summary: true, tools: true },
    });
    const facts = new Map<string, object>();
    for (const fact of await db.stepFact.findMany({ where: { runId: { in: keys } } })) {
      const step = `${fact.runId}/${fact.number}`;
      facts.set(step, { ...facts.get(step), [fact.name]: fact.value });
    }
    yield rows.map(({ source, ...row }) => ({
      row,
      run: runSchema.parse({
        ...withoutNulls(row),
        id: row.digest,
        source: toSource(source, row.format),
        steps: steps
          .filter((step) => step.runId === row.id)
          .map((step) => ({
            ...withoutNulls(step),
            ...facts.get(`${row.id}/${step.number}`),
            parts: JSON.parse(step.parts),
          })),
        labels: [],
      }),
    }));
  }
}
