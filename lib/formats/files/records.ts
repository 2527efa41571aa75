import { SAMPLE_BYTES } from '@/lib/core/decode-text';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { LIMITS, tooLarge } from '../limits';
import type { TextFile } from './entry';
import { parseDocuments, parseJson, type Fault } from './parse-json';

/** The text of a record, or null for one past the limit, which is not kept. */
type RecordText = string | null;

function extended(text: RecordText, more: string): RecordText {
  return text === null || text.length + more.length > LIMITS.recordBytes ? null : text + more;
}

/** Unlike `node:readline`, this passes over a line that would fill the memory. */
async function* splitLines(chunks: AsyncIterable<string>): AsyncGenerator<RecordText> {
  let pending: RecordText = '';
  for await (const chunk of chunks) {
    const [first = '', ...rest] = chunk.split('\n');
    pending = extended(pending, first);
    for (const line of rest) {
      yield pending;
      pending = extended('', line);
    }
  }
  yield pending;
}

const TEXT_AFTER_LIST = 'There is text after the end of the list.';

/**
 * The text of each item of a top-level list, so that a list of any length can be streamed.
 * A streaming JSON parser would refuse the whole list for one NaN, which Python often writes.
 */
export async function* splitItems(chunks: AsyncIterable<string>): AsyncGenerator<RecordText> {
  let pending: RecordText = '';
  let [depth, inString, escaped, closed] = [0, false, false, false];
  for await (const chunk of chunks) {
    let start = 0;
    for (let i = 0; i < chunk.length; i++) {
      const char = chunk.charAt(i);
      if (escaped) escaped = false;
      else if (inString) {
        if (char === '\\') escaped = true;
        else if (char === '"') inString = false;
      } else if (closed) {
        if (char > ' ') throw new Refusal('invalid', TEXT_AFTER_LIST);
      } else if (char === '"') inString = true;
      else if (char === '[' || char === '{') {
        if (depth++ === 0) start = i + 1;
      } else {
        closed = (char === ']' || char === '}') && --depth === 0;
        if (!closed && !(char === ',' && depth === 1)) continue;
        yield extended(pending, chunk.slice(start, i));
        [pending, start] = ['', i + 1];
      }
    }
    if (depth > 0) pending = extended(pending, chunk.slice(start));
  }
  if (!closed) throw new Refusal('invalid', 'The JSON is cut off: its list is never closed.');
}

/** A record, or the reason why there is none at this place. */
export type FileRecord = {
  place?: string;
  /** Counts from 1. Absent when the record is the whole file. */
  position?: number;
  bytes: number;
} & ({ value: unknown } | Fault);

/** A file up to this size is parsed in one piece. A larger one is streamed. */
export const WHOLE_FILE_BYTES = SAMPLE_BYTES;

/** Lines copied out of a list keep their commas. */
function parseLine(line: string): { value: unknown } | Fault {
  const trimmed = line.trim();
  return parseJson(trimmed.endsWith(',') ? trimmed.slice(0, -1) : trimmed);
}

/** Whether this is JSON Lines: it has several lines, and one of the first four is a whole record. */
function isLines(start: string): boolean {
  const lines: string[] = [];
  for (const [line] of start.trimStart().matchAll(/[^\n]+/g)) {
    if (line.trim() && lines.push(line.trimEnd()) === 4) break;
  }
  const [first = '', ...rest] = lines;
  const isRecord = (line: string) => /^[[{]/.test(line) && 'value' in parseLine(line);
  if (!rest.length) return false;
  return isRecord(first) || (!/^[[{]\s*$|^\[\s*\{|,$/.test(first) && rest.some(isRecord));
}

async function* streamRecords(
  texts: AsyncIterable<RecordText>,
  noun: 'line' | 'item',
): AsyncGenerator<FileRecord> {
  let position = 0;
  // An unclosed line is the cut end of a log only if nothing follows it.
  let unclosed: FileRecord | undefined;
  for await (const text of texts) {
    position++;
    if (text !== null && !/[^\s\0]/.test(text)) continue;
    if (unclosed) yield { ...unclosed, isCut: false };
    const record: FileRecord = {
      ...(text === null
        ? { fault: tooLarge(`The ${noun}`, LIMITS.recordBytes).message }
        : parseLine(text)),
      place: `${noun} ${position}`,
      position,
      bytes: text?.length ?? 0,
    };
    unclosed = 'fault' in record && record.isCut ? record : undefined;
    if (!unclosed) yield record;
  }
  if (unclosed) yield { ...unclosed, isCut: noun === 'line' };
}

export function listRecords(list: unknown[], bytes: number, noun = 'item'): FileRecord[] {
  return list.map((value, index) => ({
    value,
    place: `${noun} ${index + 1}`,
    position: index + 1,
    bytes: bytes / list.length,
  }));
}

function documentRecords(text: string): FileRecord[] {
  const parsed = parseDocuments(text);
  if ('fault' in parsed) throw new Refusal('invalid', parsed.fault);
  if (parsed.values.length > 1) return listRecords(parsed.values, text.length, 'document');
  const [value] = parsed.values;
  return Array.isArray(value) ? listRecords(value, text.length) : [{ value, bytes: text.length }];
}

/** The records of a JSON or JSON Lines file. Throws, before any record, if a document is broken. */
export async function* readRecords(file: TextFile): AsyncGenerator<FileRecord> {
  const { start, isLarge } = file;
  if (!start.trim()) return;
  const isList = /^\s*\[/.test(start);
  const hasLongFirstLine = isLarge && !isList && !start.trim().includes('\n');
  if (isLines(start) || (hasLongFirstLine && (await hasSecondLine(file)))) {
    yield* streamRecords(splitLines(file.chunks()), 'line');
  } else if (isLarge && isList) {
    if (await isOneList(file)) yield* streamRecords(splitItems(file.chunks()), 'item');
    else yield* streamRecords(splitLines(file.chunks()), 'line');
  } else {
    yield* documentRecords(await file.whole());
  }
}

/**
 * A first pass finds a cut end, so that a document is taken whole or not at all. It also tells a
 * list from JSON Lines of lists whose first line is very long.
 */
async function isOneList(file: TextFile): Promise<boolean> {
  try {
    const check = splitItems(file.chunks());
    while (!(await check.next()).done);
    return true;
  } catch (error) {
    const goesOn = errorMessage(error) === TEXT_AFTER_LIST && !file.start.trim().includes('\n');
    if (goesOn && (await hasSecondLine(file))) return false;
    throw error;
  }
}

async function hasSecondLine(file: TextFile): Promise<boolean> {
  if (file.size > LIMITS.recordBytes) return true;
  let count = 0;
  for await (const line of splitLines(file.chunks())) {
    if ((line === null || line.length > 1) && ++count > 1) return true;
  }
  return false;
}
