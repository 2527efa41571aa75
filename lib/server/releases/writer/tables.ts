import { fileWriter, ParquetWriter, schemaFromColumnData } from 'hyparquet-writer';
import { toCsv, type CsvCell } from '@/lib/core/csv';
import { labelSchema } from '@/lib/core/labels/label';
import type { Split } from '@/lib/core/release/splits';
import type { Step } from '@/lib/core/trace/step';
import type { FolderWriter } from '@/lib/formats/release/folder';
import { bytesOf, jsonChunks } from '@/lib/formats/release/json-text';
import { roughSize } from '@/lib/formats/run-size';
import { isStrict, mayReshare, mayTrain, type Exporter, type ReleaseEntry } from './input';

interface Column<Cell = CsvCell> {
  name: string;
  type: 'STRING' | 'INT32' | 'DOUBLE' | 'BOOLEAN';
  description: string;
  value(entry: ReleaseEntry, stepRefs: string[]): Cell;
}

const typed =
  (type: Column['type']) =>
  <Cell>(name: string, description: string, value: Column<Cell>['value']): Column<Cell> => ({
    name,
    type,
    description,
    value,
  });
const [text, integer, flag] = [typed('STRING'), typed('INT32'), typed('BOOLEAN')];

/** One row a run, for tables: the spreadsheet has these, and Parquet adds the trace. */
const LABEL_COLUMNS: Column[] = [
  text('id', 'The id of the run.', ({ run }) => run.id),
  text('source', 'The data set or harness.', ({ run }) => run.source.name),
  text('source_id', "The source's name for the run.", ({ run }) => run.sourceId),
  text('task_id', 'Runs of one task share a split.', ({ placement }) => placement.taskId),
  text('split', 'train, validation or test.', ({ placement }) => placement.split),
  integer('slice', 'The smallest training slice with the run.', ({ placement }) => placement.slice),
  flag('strict', 'In the strict localization subset.', ({ final }) => isStrict(final)),
  text('benchmark', 'The benchmark of the task.', ({ run }) => run.benchmark),
  text('model', 'The model that ran.', ({ run }) => run.model),
  text('outcome', 'failed, succeeded or unknown.', ({ run }) => run.outcome),
  integer('step_count', 'The number of steps.', (_, stepRefs) => stepRefs.length),
  text('verdict', 'The final verdict, if any.', ({ final }) => final?.verdict),
  integer('decisive_step', 'The decisive step, counted from 1.', ({ final }) =>
    final?.verdict === 'decisive' ? final.steps[0] : null,
  ),
  text(
    'marked_steps',
    'Every marked step, as JSON.',
    ({ final }) => final && JSON.stringify(final.steps),
  ),
  text('failure_class', 'A class id in `taxonomy`.', ({ final }) => final?.failureClass),
  text('taxonomy', 'The taxonomy of the class.', ({ final }) => final?.taxonomy),
  text('actor', 'The responsible actor.', ({ final }) => final?.actor),
  text('should_have', 'What should have happened.', ({ final }) => final?.shouldHave),
  text('origin', 'person, imported or synthetic.', ({ final }) => final?.origin),
  text('basis', 'How the label was settled.', ({ final }) => final?.basis),
  flag('assisted', 'Rests solely on assisted reviews.', ({ final }) => final?.assisted ?? false),
  text('licence', "The source's licence.", ({ run }) => run.source.licence),
  flag('may_train', 'The source may be trained on.', ({ run }) => mayTrain(run.source)),
  flag('withheld', 'The trace may not be reshared.', ({ run }) => !mayReshare(run.source)),
  text(
    'alternative_steps',
    'Steps as defensible as the decisive one, as JSON.',
    ({ final }) => final && JSON.stringify(final.alternatives ?? []),
  ),
];

/** Rows wait in memory until their group is written, so a group is cut by size. */
const GROUP_CHARACTERS = 2_000_000;

type ParquetCell = CsvCell | Buffer;

/** The text of a long run is given as bytes, which keeps a second copy of it out of the heap. */
function stepsCell(steps: Step[]): string | Buffer {
  return roughSize(steps) < GROUP_CHARACTERS ? JSON.stringify(steps) : bytesOf(jsonChunks(steps));
}

export const PARQUET_COLUMNS: Column<ParquetCell>[] = [
  ...LABEL_COLUMNS,
  typed('DOUBLE')('score', "The grader's score.", ({ run }) => run.score),
  text('task', 'The task, unless withheld.', ({ run }) =>
    mayReshare(run.source) ? run.task : null,
  ),
  text('reference', 'The gold answer or patch.', ({ run }) => run.reference),
  text('steps', 'The steps as JSON, unless withheld.', ({ run }) =>
    mayReshare(run.source) ? stepsCell(run.steps) : null,
  ),
  text(
    'label',
    'The whole final label as JSON.',
    ({ final }) => final && JSON.stringify(labelSchema.parse(final)),
  ),
];

const CSV_FILE = 'exports/labels.csv';

export async function csvExporter(folder: FolderWriter): Promise<Exporter> {
  await folder.text(CSV_FILE, toCsv([LABEL_COLUMNS.map((column) => column.name)]));
  return {
    add: (entry, stepRefs) =>
      folder.text(CSV_FILE, toCsv([LABEL_COLUMNS.map((column) => column.value(entry, stepRefs))])),
  };
}

export const parquetPath = (split: Split): string => `data/${split}.parquet`;

interface Table {
  writer: ParquetWriter;
  rows: ParquetCell[][];
  characters: number;
}

function columnsOf(rows: ParquetCell[][]) {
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
      for (const cell of row) {
        table.characters += typeof cell === 'string' || Buffer.isBuffer(cell) ? cell.length : 8;
      }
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
