import { confidenceLevel } from '@/lib/core/diagnosis/diagnosis';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { verdictSchema, type Verdict } from '@/lib/core/labels/answer';
import { levelSchema } from '@/lib/core/labels/finding';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { TAXONOMY_PRESETS } from '@/lib/core/labels/taxonomy-presets';
import { foldName } from '@/lib/core/protocol/reviewer-key';
import type { Item, LabelDraft, RunFacts, StepAddress } from '../format';
import { labelClass } from '../shared/categories';
import { asNumber, outcomeOf } from '../shared/values';
import { rowDigest, TableAuthors } from './authors';
import type { Column, Header } from './header';
import { letters, type TableRow } from './read-table';
import { isNumbered, stepIds, stepsOf } from './step-cell';

export const TABLE = { id: 'table', name: 'CSV or TSV' };
export const STEP_BASE_NEEDED =
  'Say whether its steps count from 0 or from 1: choose on the import page, pass --step-base on the command line, or head the column "step (from 1)".';

/** One name for every table, so that a renamed file does not become another reviewer. */
export const TABLE_SOURCE = 'Spreadsheet';
const BLANK = /^(?:[-–—]|#?n\/?a|null|none|nan)?$/i;

type Row = Partial<Record<Column, string>>;
type Options = { stepBase?: 0 | 1; taxonomies?: Taxonomy[]; authors?: TableAuthors };

/** pandas writes 7 as "7.0" in a column that has a gap. */
function wholeNumber(cell: string): string {
  return cell.replace(/^(\d+)\.0$/, '$1');
}

function verdictOf(cell: string | undefined, steps: StepAddress[]): Verdict {
  if (!cell) return steps.length > 1 ? 'compound' : 'decisive';
  const verdict = verdictSchema.options.find((one) => letters(one) === letters(cell));
  if (verdict) return verdict;
  throw new Refusal(
    'invalid',
    `The verdict "${cell}" is none of ${verdictSchema.options.join(', ')}.`,
  );
}

function labelOf(
  row: Row,
  annotator: string | undefined,
  { stepBase = 1, taxonomies = [] }: Options,
): LabelDraft {
  const steps = row.step ? stepsOf(row.step, stepBase) : stepIds(row.stepId);
  const isModel = row.origin?.toLowerCase() === 'model';
  const stated = isModel ? asNumber(row.confidence?.replace(',', '.')) : undefined;
  const certainty = stated !== undefined && stated >= 0 && stated <= 1 ? stated : undefined;
  return {
    ...(isModel && { origin: 'model' }),
    source: TABLE_SOURCE,
    annotator,
    verdict: verdictOf(row.verdict, steps),
    steps,
    // A team's own classes match no taxonomy, but can still be compared with each other.
    ...(row.class && { failureClass: row.class.toLowerCase(), taxonomy: 'spreadsheet' }),
    ...labelClass(row.class, [...taxonomies, ...TAXONOMY_PRESETS]),
    actor: row.actor,
    reason: row.reason,
    shouldHave: row.shouldHave,
    confidence: levelSchema.safeParse(row.confidence?.toLowerCase()).data,
    ...(certainty !== undefined && { certainty, confidence: confidenceLevel(certainty) }),
  };
}

/** Equal for a row however it was saved, and whichever step base it is read with. */
function digestOf(row: Row): string {
  const { verdict, steps } = labelOf(row, undefined, {});
  const texts = [row.run, row.trial, row.class, row.reason, row.shouldHave];
  return rowDigest([verdict, steps, ...texts.map((text = '') => foldName(wholeNumber(text)))]);
}

function factsOf(row: Row): RunFacts {
  const decimal = (cell?: string) => cell?.replace(',', '.');
  const outcome = outcomeOf(decimal(row.outcome));
  if (outcome === 'unknown' && row.outcome?.toLowerCase() !== 'unknown') {
    throw new Refusal(
      'invalid',
      `The outcome "${row.outcome}" is not failed, succeeded or unknown.`,
    );
  }
  return { outcome, score: asNumber(decimal(row.score)) };
}

function rowOf(given: string[], header: Header): Row {
  const cells = given.map((cell) => cell.replace(/\r\n?/g, '\n').trim().normalize());
  const filled = Object.entries(header.columns)
    // Spreadsheets keep an id as text by a leading apostrophe or by ="...".
    .map(([column, index]) => [
      column,
      (cells[index] ?? '').replace(/^'(?=[\d=+@-])|^="(.*)"$/, '$1'),
    ])
    .filter(([, cell]) => !BLANK.test(cell ?? ''));
  return Object.fromEntries(filled) as Row;
}

function* rowItems(
  { header, rows }: Table,
  options: Options,
  onLabel: (row: Row) => void,
): Generator<Item> {
  const [first, second] = header.stepHeadings;
  if (second) {
    throw new Refusal(
      'invalid',
      `The columns "${first}" and "${second}" both give a step. Give each label a row of its own, and name its author in a column "annotator".`,
    );
  }
  const stepBase = header.stepBase ?? options.stepBase;
  const hasNumbers = rows.some(({ cells }) => isNumbered(cells[header.columns.step ?? -1] ?? ''));
  if (hasNumbers && stepBase === undefined) {
    throw new Refusal('invalid', STEP_BASE_NEEDED);
  }
  if (!rows.length) yield { type: 'warning', message: 'The table has a header and no rows.' };
  for (const { cells, fault, row: number } of rows) {
    const place = `row ${number}`;
    try {
      if (fault) throw new Refusal('invalid', fault);
      const row = rowOf(cells, header);
      const isLabel = Boolean(row.step ?? row.stepId ?? row.verdict);
      if (!isLabel && !row.outcome) {
        yield {
          type: 'warning',
          place,
          message: 'The row has no step, verdict or outcome, and is left out.',
        };
        continue;
      }
      if (!row.run) throw new Refusal('invalid', 'The row names no run.');
      const to = {
        name: wholeNumber(row.run),
        where: { trial: row.trial && wholeNumber(row.trial) },
      };
      if (row.outcome) yield { type: 'outcome', place, to, facts: factsOf(row) };
      if (!isLabel) continue;
      if (header.columns.annotator !== undefined && !row.annotator) {
        throw new Refusal('invalid', 'The row names no annotator.');
      }
      const label = labelOf(row, row.annotator, { ...options, stepBase });
      onLabel(row);
      yield { type: 'label', place, to, label };
    } catch (error) {
      const message = errorMessage(error);
      yield { type: 'rejected', place, message, aboutLabel: /^The (step|verdict) /.test(message) };
    }
  }
}

/** A text file's table, or one sheet of a workbook. */
export interface Table {
  header: Header;
  rows: TableRow[];
  sheet?: string;
}

export function sheetPlace(sheet: string): string {
  return `sheet "${sheet}"`;
}

/** A table's items, and the rows of its labels that name no annotator. */
function readTable(table: Table, options: Options) {
  const unsigned: Row[] = [];
  const place = table.sheet && sheetPlace(table.sheet);
  let items: Item[];
  try {
    items = [...rowItems(table, options, (row) => row.annotator ?? unsigned.push(row))];
  } catch (error) {
    items = [{ type: 'rejected', message: errorMessage(error) }];
  }
  if (place) for (const item of items) item.place = item.place ? `${place}, ${item.place}` : place;
  return { sheet: table.sheet, items, unsigned };
}

/** One person labels a run once, so sheets that label the same runs are by different people. */
function shareRuns(sheets: { unsigned: Row[] }[]): boolean {
  const runs = sheets.flatMap(({ unsigned }) => [
    ...new Set(unsigned.map(({ run, trial }) => JSON.stringify([run, trial]))),
  ]);
  return new Set(runs).size < runs.length;
}

/** The labels and outcomes of a file's tables. With no annotator column, the file is one annotator's. */
export async function* tableItems(
  tables: Table[],
  stem: string,
  { authors = new TableAuthors(), ...options }: Options,
): AsyncGenerator<Item> {
  const read = tables.map((table) => readTable(table, options));
  const isBySheet = shareRuns(read);
  if (isBySheet) {
    const message =
      'Several sheets label the same runs, so each is read as a different person\'s. If that is wrong, name the author in a column "annotator".';
    yield { type: 'warning', message };
  }
  for (const group of isBySheet ? read.map((one) => [one]) : [read]) {
    const name = isBySheet ? `${stem} ${group[0]?.sheet}` : stem;
    const digests = group.flatMap(({ unsigned }) => unsigned.map(digestOf));
    const owner = digests.length ? await authors.ofUnsigned(name, digests) : undefined;
    if (owner?.warning) yield { type: 'warning', message: owner.warning };
    for (const item of group.flatMap(({ items }) => items)) {
      if (item.type === 'label') {
        const { annotator } = item.label;
        item.label.annotator = annotator ? authors.spelling(annotator) : owner?.annotator;
      }
      yield item;
    }
  }
}
