import { Refusal } from '@/lib/core/errors';
import { formatBytes, plural } from '@/lib/core/format';
import { runSchema, type Run, type Source } from '@/lib/core/trace/run';
import { runLimits } from '@/lib/formats/run-size';
import type { Table } from '../labels/visibility';
import type { Db, Row } from '../platform/db';
import { takeRoom } from '../platform/jobs/memory-room';
import { mapSteps } from '../steps/read-steps';
import { FACTS_BYTES, STEPS_BYTES } from '../steps/stored-size';

const PAGE = { runs: 200, bytes: 1_000_000 };
const NAMED_RUNS = 5;

export interface RunSize {
  key: number;
  id: string;
  sourceId: string;
  size: number;
}

/** An earlier version stored runs of any size. */
function refuseOversized(runs: RunSize[]): void {
  const limit = runLimits().steps + runLimits().facts;
  const over = runs.filter(({ size }) => size > limit);
  if (!over.length) return;
  const names = over
    .slice(0, NAMED_RUNS)
    .map(({ id, sourceId, size }) => `"${sourceId}" (${formatBytes(size)}, id ${id})`);
  throw new Refusal(
    'too_large',
    `A run can be released up to ${formatBytes(limit)}, and this project has ${plural(over.length, 'run')} above that: ${names.join(', ')}${over.length > NAMED_RUNS ? ' and others' : ''}. Exclude ${over.length > 1 ? 'them' : 'it'} in the table of runs, and try again. An excluded run stays in the project.`,
  );
}

/** The runs of a table, in an order that no import or locale can change. Refuses any too large. */
export async function runSizes(db: Db, table: Table<Row.Run>): Promise<RunSize[]> {
  const runs = await db.$queryRaw<RunSize[]>`
    SELECT r.id AS key, r.digest AS id, r."sourceId", ${FACTS_BYTES} + ${STEPS_BYTES} AS size
    FROM ${table} r ORDER BY r.digest COLLATE "C"`;
  refuseOversized(runs);
  return runs;
}

/** Several runs of a megabyte together, or one larger run alone. */
function* pages(runs: RunSize[]): Generator<{ keys: number[]; bytes: number }> {
  let page = { keys: [] as number[], bytes: 0 };
  for (const { key, size } of runs) {
    if (page.keys.length === PAGE.runs || (page.keys.length && page.bytes + size > PAGE.bytes)) {
      yield page;
      page = { keys: [], bytes: 0 };
    }
    page.keys.push(key);
    page.bytes += size;
  }
  if (page.keys.length) yield page;
}

function withoutNulls(row: object): object {
  return Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null));
}

export function toSource(row: Row.Source, format: string | null = null): Source {
  return runSchema.shape.source.parse(withoutNulls({ ...row, format }));
}

/** The steps of each run. Those of one run alone are read in batches, since it may be large. */
async function stepsOf(db: Db, keys: number[]): Promise<(key: number) => object[]> {
  const [only] = keys;
  if (only && keys.length === 1) {
    const steps = await mapSteps(db, only, (step) => step);
    return () => steps;
  }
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
  return (key) =>
    steps
      .filter((step) => step.runId === key)
      .map((step) => ({
        ...withoutNulls(step),
        ...facts.get(`${key}/${step.number}`),
        parts: JSON.parse(step.parts),
      }));
}

type Page = { row: Row.Run; run: Run }[];

async function readPage(db: Db, table: Table<Row.Run>, keys: number[]): Promise<Page> {
  const rows = await db.$queryRaw<(Row.Run & { source: Row.Source })[]>`
    SELECT r.*, to_jsonb(s) AS source FROM ${table} r JOIN "Source" s ON s.id = r."sourceKey"
    WHERE r.id = ANY(${keys}::int[]) ORDER BY array_position(${keys}::int[], r.id)`;
  const steps = await stepsOf(db, keys);
  return rows.map(({ source, ...row }) => ({
    row,
    run: runSchema.parse({
      ...withoutNulls(row),
      id: row.digest,
      source: toSource(source, row.format),
      steps: steps(row.id),
      labels: [],
    }),
  }));
}

/** Whole runs without their labels, a page at a time. */
export async function* readRuns(
  db: Db,
  table: Table<Row.Run>,
  runs: RunSize[],
): AsyncGenerator<Page> {
  for (const { keys, bytes } of pages(runs)) {
    const giveBack = await takeRoom(bytes);
    try {
      yield await readPage(db, table, keys);
    } finally {
      giveBack();
    }
  }
}
