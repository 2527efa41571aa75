import * as contracts from '@/lib/core/api/run-groups';
import { type CsvCell } from '@/lib/core/csv';
import { metadataName } from '@/lib/core/run-table/keys';
import type { Viewer } from '../labels/visibility';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { csvFile } from './csv-file';
import { fieldsSql, metadataSql, valuesSql } from '../labels/field-values';
import { metadataKeys } from './group-runs';
import { orderSql, runTable, scopeSql } from './list-runs';

const ROWS_AT_ONCE = 500;
/** The most that a spreadsheet's cell holds. */
const CELL_LENGTH = 32_000;

function columnsSql(viewer: Viewer): Record<string, Prisma.Sql> {
  return {
    run: Prisma.sql`r.digest`,
    sourceId: Prisma.sql`r."sourceId"`,
    taskId: Prisma.sql`r."taskId"`,
    trial: Prisma.sql`r.trial`,
    agent: Prisma.sql`r.agent`,
    ...fieldsSql(viewer),
    steps: Prisma.sql`r."stepCount"`,
    finalVerdict: Prisma.sql`r."finalVerdict"`,
    finalStep: Prisma.sql`r."finalStep"`,
    tags: Prisma.sql`array_to_string(${valuesSql(viewer, 'tag')}, ', ')`,
    task: Prisma.sql`left(r.task, 300)`,
  };
}

function cell(value: unknown): CsvCell {
  if (value == null || typeof value === 'number' || typeof value === 'boolean') return value;
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return text.length > CELL_LENGTH ? `${text.slice(0, CELL_LENGTH).toWellFormed()}…` : text;
}

export const downloadRuns = operation(contracts.downloadRuns, async (ctx, input) => {
  const { project: _project, sort, ...filter } = input;
  const [{ ids }] = await ctx.db.$queryRaw<[{ ids: number[] }]>`
    SELECT ARRAY(SELECT id FROM (
      SELECT r.id, ${orderSql(ctx, sort)} FROM ${runTable(ctx)} WHERE ${await scopeSql(ctx, { filter })}
    ) matched ORDER BY length, place, digest) AS ids`;
  const names = (await metadataKeys(ctx)).map(metadataName);
  const columns = columnsSql(ctx);

  async function* pages(): AsyncGenerator<CsvCell[][]> {
    for (let start = 0; start < ids.length; start += ROWS_AT_ONCE) {
      const some = Prisma.sql`${ids.slice(start, start + ROWS_AT_ONCE)}::int[]`;
      const rows = await ctx.db.$queryRaw<{ cells: unknown[]; metadata: object | null }[]>`
        SELECT json_build_array(${Prisma.join(Object.values(columns))}) AS cells,
          ${metadataSql(ctx)} AS metadata
        FROM ${runTable(ctx)} WHERE r.id = ANY(${some}) ORDER BY array_position(${some}, r.id)`;
      yield rows.map(({ cells, metadata }) => {
        const values = new Map(Object.entries(metadata ?? {}));
        return [...cells, ...names.map((name) => values.get(name))].map(cell);
      });
    }
  }
  const header = [...Object.keys(columns), ...names.map((name) => `metadata.${name}`)];
  return csvFile(`${ctx.project.slug}-runs.csv`, [header], pages());
});
