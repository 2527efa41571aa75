import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { isProcessRecord, processPrediction } from '@/lib/formats/agent-process-bench';
import { diskEntry, openText } from '@/lib/formats/files/entry';
import { readRecords } from '@/lib/formats/files/records';
import { describeError } from '@/lib/formats/pipeline/problem';
import { isObject } from '@/lib/formats/shared/values';
import { findHeader, letters, readRows } from '@/lib/formats/table/read-table';

/** What each field may be called, in order of preference, ignoring case, spaces and underscores. */
const NAMES = {
  run: ['run', 'runid', 'sourceid', 'id', 'taskid', 'traceid'],
  step: ['step', 'predictedstep', 'decisivestep', 'prediction'],
  location: ['location', 'spanid'],
  at: ['at'],
  inFlight: ['inflight'],
  steps: ['steps'],
  ranking: ['ranking'],
  confidence: ['confidence'],
  actor: ['actor', 'agent'],
  failureClass: ['failureclass', 'class'],
  taxonomy: ['taxonomy'],
  findings: ['findings'],
  feedback: ['feedback', 'reason'],
  verdict: ['verdict'],
  method: ['method'],
  tokens: ['tokens'],
  seconds: ['seconds'],
  cached: ['cached'],
  cost: ['cost'],
  model: ['model'],
  shown: ['shown'],
  failed: ['failed'],
  revises: ['revises'],
};

export type Fields = Partial<Record<keyof typeof NAMES, unknown>>;
/** `base` is the number of the first step, where the file's format fixes it. */
export type Row = { place?: string; fields: Fields; fault?: string; base?: 1 };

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
    'run' in fields &&
    ['step', 'location', 'steps', 'ranking', 'findings'].some((field) => field in fields)
  );
}

function tableRows(text: string): Row[] {
  const named = (names: string[], cells: string[]) =>
    fieldsOf(names.map((name, at) => [name, cells[at] ?? '']));
  const header = findHeader(text, (line) => isPrediction(named(line.cells, [])) && line);
  if (!header) throw new Error('no header row names both a "run" and a "step" column');
  return readRows(text, header)
    .filter(({ cells }) => !cells[0]?.startsWith('#'))
    .map(({ cells, line, fault }) => ({
      place: `line ${line}`,
      fault,
      fields: named(header.cells, cells),
    }));
}

function recordRow(value: unknown, file: string): Row {
  if (!isObject(value) || !isProcessRecord(value)) {
    const fields = fieldsOf(Object.entries(value ?? {}));
    if (isPrediction(fields) || !isObject(value) || !Array.isArray(value.errors)) return { fields };
    // TRAIL's layout: a file for each trace, named by its id.
    return { fields: { run: path.parse(file).name, ...fields, findings: value.errors } };
  }
  try {
    return { fields: processPrediction(value), base: 1 };
  } catch (error) {
    return { fields: {}, fault: describeError(error) };
  }
}

async function fileRows(file: string): Promise<Row[]> {
  const opened = await openText(diskEntry(file, file, (await stat(file)).size));
  const text = await opened.whole();
  if (!/^\s*[[{]/.test(text) && !/\.(json|jsonl|ndjson)$/i.test(file)) return tableRows(text);
  const rows: Row[] = [];
  for await (const { place, ...record } of readRecords(opened)) {
    if ('fault' in record) rows.push({ place, fields: {}, fault: record.fault });
    else rows.push({ place, ...recordRow(record.value, file) });
  }
  return rows;
}

/** A file that cannot be read is one faulty row, so that the others still count. */
async function folderRows(folder: string): Promise<Row[]> {
  const names = (await readdir(folder)).filter((name) => /\.(jsonl?|ndjson|[ct]sv)$/i.test(name));
  const files: Row[][] = [];
  for (const name of names.sort()) {
    const rows = await fileRows(path.join(folder, name)).catch((error: unknown): Row[] => [
      { fields: {}, fault: errorMessage(error) },
    ]);
    files.push(rows.map((row) => ({ ...row, place: `${name} ${row.place ?? ''}`.trim() })));
  }
  return files.flat();
}

/**
 * The rows of a JSON Lines, JSON, CSV or TSV file, or of a folder of them, with their fields under
 * one set of names.
 */
export async function predictionRows(file: string): Promise<Row[]> {
  const read = async () => ((await stat(file)).isDirectory() ? folderRows(file) : fileRows(file));
  const rows = await read().catch((error: unknown) => {
    throw new Refusal('invalid', `Cannot read the predictions in ${file}: ${errorMessage(error)}`);
  });
  if (!rows.length) throw new Refusal('invalid', `${file} holds no predictions.`);
  return rows;
}
