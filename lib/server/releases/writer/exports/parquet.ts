import { fileWriter, ParquetWriter, schemaFromColumnData } from 'hyparquet-writer';
import type { CsvCell } from '@/lib/core/csv';
import type { Split } from '@/lib/core/release/splits';
import type { FolderWriter } from '@/lib/formats/release/folder';
import { PARQUET_COLUMNS } from './columns';
import type { Exporter } from './exporter';

/** Rows wait in memory until their group is written, so a group is cut by size. */
const GROUP_CHARACTERS = 2_000_000;

export const parquetPath = (split: Split): string => `data/${split}.parquet`;

interface Table {
  writer: ParquetWriter;
  rows: CsvCell[][];
  characters: number;
}

function columnsOf(rows: CsvCell[][]) {
  return PARQUET_COLUMNS.map(({ name, type }, index) => ({
    name,
    type,
    data: rows.map((row) => row[index] ?? null),
  }));
}

async function writeGroup(table: Table): Promise<void> {
  const rows = table.rows.splice(0);
  table.characters = 0;
  if (rows.length === 0) return;
  await table.writer.write({ columnData: columnsOf(rows), rowGroupSize: rows.length });
}

/** One file a split. An empty split has none, since `datasets` refuses one with no rows. */
export function parquetExporter(folder: FolderWriter): Exporter {
  const tables = new Map<Split, Table>();
  const open = async (split: Split): Promise<Table> => ({
    writer: new ParquetWriter({
      writer: fileWriter(await folder.prepare(parquetPath(split))),
      schema: schemaFromColumnData({ columnData: columnsOf([]) }),
      // Statistics would keep the least and greatest trace of every group until the end.
      statistics: false,
    }),
    rows: [],
    characters: 0,
  });
  return {
    async add(entry, stepRefs) {
      const { split } = entry.placement;
      const table = tables.get(split) ?? (await open(split));
      tables.set(split, table);
      const row = PARQUET_COLUMNS.map((column) => column.value(entry, stepRefs));
      table.rows.push(row);
      for (const cell of row) table.characters += typeof cell === 'string' ? cell.length : 8;
      if (table.characters >= GROUP_CHARACTERS) await writeGroup(table);
    },
    async close() {
      for (const table of tables.values()) {
        await writeGroup(table);
        await table.writer.finish();
      }
    },
  };
}
