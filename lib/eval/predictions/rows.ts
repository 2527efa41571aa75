import { stat } from 'node:fs/promises';
import { parse } from 'csv-parse/sync';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { readText } from '@/lib/formats/files/decode';
import { diskEntry } from '@/lib/formats/files/entry';
import { readSlots } from '@/lib/formats/files/records';
import { isObject } from '@/lib/formats/shared/values';
import { letters } from '@/lib/formats/table/header';

/** What each field may be called, in order of preference, ignoring case, spaces and underscores. */
const NAMES = {
  run: ['run', 'runid', 'sourceid', 'id', 'taskid'],
  step: ['step', 'predictedstep', 'decisivestep', 'prediction'],
  steps: ['steps'],
  ranking: ['ranking'],
  confidence: ['confidence'],
  actor: ['actor', 'agent'],
  failureClass: ['failureclass', 'class'],
  taxonomy: ['taxonomy'],
  findings: ['findings'],
  feedback: ['feedback', 'reason'],
};

export type Fields = Partial<Record<keyof typeof NAMES, unknown>>;
export type Row = { place?: string } & ({ fields: Fields } | { fault: string });

function fieldsOf(entries: [string, unknown][]): Fields {
  const given = new Map(entries.map(([key, value]) => [letters(key), value]));
  return Object.fromEntries(
    Object.entries(NAMES).flatMap(([field, names]) => {
      const name = names.find((candidate) => given.has(candidate));
      return name ? [[field, given.get(name)]] : [];
    }),
  );
}

export function isPrediction(fields: Fields): boolean {
  return (
    'run' in fields && ['step', 'steps', 'ranking', 'findings'].some((field) => field in fields)
  );
}

type Line = { record: string[]; info: { lines: number } };

function csvLines(text: string, delimiter: string): Line[] {
  const options = {
    delimiter,
    info: true,
    relax_column_count: true,
    relax_quotes: true,
    trim: true,
  };
  return parse(text, { ...options, record_delimiter: ['\r\n', '\n', '\r'] }) as unknown as Line[];
}

/** The header is the first row that names a run and a step, under whichever delimiter makes one. */
function csvRows(text: string): Row[] {
  let fault = 'no header row names both a "run" and a "step" column';
  for (const delimiter of [',', ';', '\t', '|']) {
    try {
      const lines = csvLines(text, delimiter).filter(({ record }) => record.some(Boolean));
      const start = lines.findIndex(({ record }) =>
        isPrediction(fieldsOf(record.map((n) => [n, '']))),
      );
      const header = lines[start]?.record;
      if (!header) continue;
      return lines
        .slice(start + 1)
        .filter(({ record }) => record.join() !== header.join() && !record[0]?.startsWith('#'))
        .map(({ record, info }) => ({
          place: `line ${info.lines}`,
          ...(record.slice(header.length).some(Boolean)
            ? { fault: 'The row has more cells than the header.' }
            : { fields: fieldsOf(header.map((name, at) => [name, record[at] ?? ''])) }),
        }));
    } catch (error) {
      if (text.split('\n', 5).join().includes(delimiter)) fault = errorMessage(error);
    }
  }
  throw new Error(fault);
}

async function readRows(file: string): Promise<Row[]> {
  const entry = diskEntry(file, file, (await stat(file)).size);
  const text = await readText(entry);
  if (!/^\s*[[{]/.test(text) && !/\.(json|jsonl|ndjson)$/i.test(file)) return csvRows(text);
  const rows: Row[] = [];
  for await (const { place, ...slot } of readSlots(entry)) {
    if ('fault' in slot) rows.push({ place, fault: slot.fault });
    else
      rows.push({
        place,
        fields: fieldsOf(isObject(slot.value) ? Object.entries(slot.value) : []),
      });
  }
  return rows;
}

/** The rows of a JSON Lines, JSON, CSV or TSV file, with their fields under one set of names. */
export async function predictionRows(file: string): Promise<Row[]> {
  const rows = await readRows(file).catch((error: unknown) => {
    throw new Refusal('invalid', `Cannot read the predictions in ${file}: ${errorMessage(error)}`);
  });
  if (!rows.length) throw new Refusal('invalid', `${file} holds no predictions.`);
  return rows;
}
