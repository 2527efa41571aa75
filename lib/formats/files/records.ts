import { LIMITS } from '../limits';
import { decodeUtf8, readText, utf8Chunks, type Warn } from './decode';
import { firstBytes, type Entry } from './entry';
import { jsonRefusal, parseJson, splitDocuments } from './parse-json';
import { splitItems, splitLines } from './split';

/** A record, or the reason why there is none at this place. */
export type Slot = {
  place?: string;
  /** Counts from 1. Absent when the record is the whole file. */
  position?: number;
  bytes: number;
} & ({ value: unknown } | { fault: string; isCutTail?: boolean });

/** A file up to this size is parsed in one piece. A larger one is streamed. */
export const WHOLE_FILE_BYTES = 8e6;

/** Lines copied out of a list keep their commas. */
function lessComma(line: string): string {
  const trimmed = line.trimEnd();
  return trimmed.endsWith(',') ? trimmed.slice(0, -1) : line;
}

/** JSON Lines has a whole record at the very start of one of its first lines, and goes on. */
function isLines(start: string): boolean {
  const lines: string[] = [];
  for (const [line] of start.trimStart().matchAll(/[^\n]+/g)) {
    if (line.trim() && lines.push(line.trimEnd()) === 4) break;
  }
  const [first = '', ...rest] = lines;
  const isRecord = (line: string) => /^[[{]/.test(line) && 'value' in parseJson(lessComma(line));
  if (!rest.length) return false;
  return isRecord(first) || (!/^[[{]\s*$|^\[\s*\{|,$/.test(first) && rest.some(isRecord));
}

function slotOf(text: string, noun: string, position: number): Slot {
  const parsed = parseJson(lessComma(text));
  const where = { place: `${noun} ${position}`, position, bytes: text.length };
  if ('value' in parsed) return { ...where, value: parsed.value };
  const fault = jsonRefusal(text, parsed.fault).message;
  return { ...where, fault, isCutTail: noun === 'line' && parsed.fault === 'cut' };
}

async function* slots(
  pieces: AsyncIterable<Buffer>,
  noun: 'line' | 'item',
  warn?: Warn,
): AsyncGenerator<Slot> {
  let position = 0;
  // An unclosed line is the cut end of a log only if nothing follows it.
  let held: Slot | undefined;
  for await (const piece of pieces) {
    position++;
    const text = decodeUtf8(piece, warn);
    if (!/[^\s\0]/.test(text)) continue;
    if (held) yield { ...held, isCutTail: false };
    const slot = slotOf(text, noun, position);
    held = 'fault' in slot && slot.isCutTail ? slot : undefined;
    if (!held) yield slot;
  }
  if (held) yield held;
}

export function listSlots(list: unknown[], bytes: number, noun = 'item'): Slot[] {
  return list.map((value, index) => ({
    value,
    place: `${noun} ${index + 1}`,
    position: index + 1,
    bytes: bytes / list.length,
  }));
}

function documentSlots(text: string): Slot[] {
  const parsed = parseJson(text);
  if ('value' in parsed) {
    const { value } = parsed;
    return Array.isArray(value) ? listSlots(value, text.length) : [{ value, bytes: text.length }];
  }
  const several = parsed.fault === 'invalid' ? (splitDocuments(text) ?? []).map(parseJson) : [];
  const values = several.flatMap((document) => ('value' in document ? [document.value] : []));
  if (!values.length || values.length < several.length) throw jsonRefusal(text, parsed.fault);
  return listSlots(values, text.length, 'document');
}

/** The records of a JSON or JSON Lines file. Throws, before any record, if a document is broken. */
export async function* readSlots(entry: Entry, warn?: Warn): AsyncGenerator<Slot> {
  const start = decodeUtf8(await firstBytes(utf8Chunks(entry), WHOLE_FILE_BYTES));
  if (!start.trim()) return;
  const isLarge = entry.size > WHOLE_FILE_BYTES;
  const isList = /^\s*\[/.test(start);
  const hasLongFirstLine = isLarge && !isList && !start.trim().includes('\n');
  if (isLines(start) || (hasLongFirstLine && (await hasSecondLine(entry)))) {
    yield* slots(splitLines(utf8Chunks(entry)), 'line', warn);
  } else if (isLarge && isList) {
    // A first pass finds a cut end, so that a document is taken whole or not at all.
    const check = splitItems(utf8Chunks(entry));
    while (!(await check.next()).done);
    yield* slots(splitItems(utf8Chunks(entry)), 'item', warn);
  } else {
    yield* documentSlots(await readText(entry, warn));
  }
}

async function hasSecondLine(entry: Entry): Promise<boolean> {
  if (entry.size > LIMITS.recordBytes) return true;
  let count = 0;
  for await (const line of splitLines(utf8Chunks(entry))) {
    if (line.length > 1 && ++count > 1) return true;
  }
  return false;
}
