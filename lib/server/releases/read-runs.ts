import { runSchema, type Run, type Source } from '@/lib/core/trace/run';
import type { Db, Prisma, Row } from '../platform/db';

const PAGE = { runs: 200, characters: 1_000_000 };

export interface RunSize {
  key: number;
  size: number;
}

/** The runs "Run" r that meet a condition, in an order that no import or locale can change. */
export function runSizes(db: Db, condition: Prisma.Sql): Promise<RunSize[]> {
  return db.$queryRaw<RunSize[]>`
    SELECT r.id AS key, octet_length(r.task) +
      (SELECT coalesce(sum(size), 0) FROM "Step" WHERE "runId" = r.id)::float8 AS size
    FROM "Run" r WHERE ${condition} ORDER BY r.digest COLLATE "C"`;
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
  runs: RunSize[],
): AsyncGenerator<{ row: Row.Run; run: Run }[]> {
  for (const keys of pages(runs)) {
    const rows = await db.run.findMany({
      where: { id: { in: keys } },
      include: {
        source: true,
        steps: { orderBy: { number: 'asc' }, omit: { summary: true, tools: true } },
      },
    });
    yield rows
      .sort((a, b) => keys.indexOf(a.id) - keys.indexOf(b.id))
      .map(({ source, steps, ...row }) => ({
        row,
        run: runSchema.parse({
          ...withoutNulls(row),
          id: row.digest,
          source: toSource(source, row.format),
          steps: steps.map((step) => ({ ...withoutNulls(step), parts: JSON.parse(step.parts) })),
          labels: [],
        }),
      }));
  }
}
