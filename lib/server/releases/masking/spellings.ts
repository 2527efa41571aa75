import { decodeHTMLStrict } from 'entities/decode';

export type Span = [start: number, end: number];

/** `matchAll` copies its pattern, which for a long one costs far more than searching a short text. */
export function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  return text.search(pattern) < 0 ? [] : [...text.matchAll(pattern)];
}

export function spansOf(text: string, pattern: RegExp): Span[] {
  return matchesOf(text, pattern).map(({ 0: match, index }) => [index, index + match.length]);
}

/** Spans that overlap are replaced as one. */
export function replaceSpans(text: string, spans: Span[], by: (part: string) => string): string {
  const merged: Span[] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  const pieces = merged.map(
    ([start, end], at) => text.slice(merged[at - 1]?.[1], start) + by(text.slice(start, end)),
  );
  return pieces.join('') + text.slice(merged.at(-1)?.[1]);
}

/** A decoded or simplified copy of a text, which can map a span back to the original. */
export interface Reading {
  text: string;
  inOriginal(span: Span): Span;
}

const asWritten = (text: string): Reading => ({ text, inOriginal: (span) => span });

/** Escapes nest, as in JSON inside a URL inside a page. The limit bounds the work on any text. */
const MOST_LAYERS = 8;

/** One UTF-8 character as bytes that each follow `mark`, or else a single byte. */
function bytesAfter(mark: string): string {
  const next = `(?:${mark}[89ab][\\da-f])`;
  return `${mark}(?:[cd][\\da-f]${next}|e[\\da-f]${next}{2}|f[0-4]${next}{3}|[\\da-f]{2})`;
}

const ESCAPE = new RegExp(
  [
    bytesAfter('%'),
    bytesAfter(String.raw`\\x`),
    String.raw`\\u(?:\{[\da-f]{1,6}\}|000[01][\da-f]{4}|[\da-f]{4})`,
    String.raw`%u[\da-f]{4}`,
    String.raw`\\[bfnrt -/:-@[-\x60{-~]`,
    String.raw`&#?\w{1,32};`,
  ].join('|'),
  'gi',
);
const CONTROLS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

function unescape(escape: string): string {
  if (escape.startsWith('&')) return decodeHTMLStrict(escape);
  const letter = escape.charAt(1);
  if (escape.length === 2) return CONTROLS[letter] ?? (/[A-Z]/.test(letter) ? escape : letter);
  const hex = escape.replace(/[^\da-f]/gi, '');
  if (/u/i.test(letter)) {
    // Only Python's capital U takes eight digits.
    const digits = letter === 'u' && !escape.includes('{') ? 4 : hex.length;
    const point = parseInt(hex.slice(0, digits), 16);
    return point > 0x10ffff ? escape : String.fromCodePoint(point) + hex.slice(digits);
  }
  return Buffer.from(hex, 'hex').toString(hex.length > 2 ? 'utf8' : 'latin1');
}

interface Edit {
  from: Span;
  to: Span;
}

type Change = (match: string) => string;

/** Calls `meet` for each match that is changed. `replace` would first hold every match in a list. */
function forEachChange(
  text: string,
  pattern: RegExp,
  change: Change,
  meet: (start: number, end: number, changed: string) => void,
): void {
  pattern.lastIndex = 0;
  for (let match; (match = pattern.exec(text));) {
    const changed = change(match[0]);
    if (changed !== match[0]) meet(match.index, pattern.lastIndex, changed);
  }
}

/** Four numbers for each edit, `from` and then `to`, since one step can need millions. */
function listEdits(text: string, pattern: RegExp, change: Change, count: number): Int32Array {
  const edits = new Int32Array(count * 4);
  let [at, shift] = [0, 0];
  forEachChange(text, pattern, change, (start, end, changed) => {
    edits.set([start, end, start + shift, start + shift + changed.length], 4 * at++);
    shift += changed.length - (end - start);
  });
  return edits;
}

/** The last edit that starts at or before a position of the rewritten text. */
function editAt(edits: Int32Array, position: number): Edit | undefined {
  let [low, high] = [0, edits.length / 4];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((edits[4 * middle + 2] ?? 0) <= position) low = middle + 1;
    else high = middle;
  }
  if (low === 0) return undefined;
  const [start = 0, end = 0, newStart = 0, newEnd = 0] = edits.subarray(4 * low - 4, 4 * low);
  return { from: [start, end], to: [newStart, newEnd] };
}

/** The span of the original that became the character at a position of the rewritten text. */
function writtenAs(edits: Int32Array, position: number): Span {
  const edit = editAt(edits, position);
  if (edit && position < edit.to[1]) return edit.from;
  const start = edit ? edit.from[1] + position - edit.to[1] : position;
  return [start, start + 1];
}

const PIECES_JOINED = 4096;

function rewrite(reading: Reading, pattern: RegExp, change: Change): Reading {
  const pieces: string[] = [];
  let [text, copied, count] = ['', 0, 0];
  forEachChange(reading.text, pattern, change, (start, end, changed) => {
    pieces.push(reading.text.slice(copied, start), changed);
    copied = end;
    if (++count % PIECES_JOINED === 0) text += pieces.splice(0).join('');
  });
  if (count === 0) return reading;
  // Few texts hold anything to mask, and only those need the way back.
  let edits: Int32Array | undefined;
  return {
    text: text + pieces.join('') + reading.text.slice(copied),
    inOriginal([start, end]) {
      edits ??= listEdits(reading.text, pattern, change, count);
      // An accent that was dropped after the last letter belongs to that letter.
      const after = editAt(edits, end);
      const last = after?.to[1] === end ? after.from[1] : writtenAs(edits, end - 1)[1];
      return reading.inOriginal([writtenAs(edits, start)[0], last]);
    },
  };
}

/** The text as it stands, then with each layer of escapes, percent signs and entities decoded. */
export function readings(text: string): Reading[] {
  let last = asWritten(text);
  const all = [last];
  while (all.length <= MOST_LAYERS) {
    const next = rewrite(last, ESCAPE, unescape);
    if (next === last) break;
    all.push((last = next));
  }
  return all;
}

/** The text with every layer decoded. */
export function decoded(text: string): Reading {
  return readings(text).at(-1) ?? asWritten(text);
}

const INVISIBLE_OR_ACCENT = /[\p{Default_Ignorable_Code_Point}\u0300-\u036f]/gu;

const plainForms = new Map<string, string>();

function plainForm(character: string): string {
  const known = plainForms.get(character);
  if (known !== undefined) return known;
  const lower = character.normalize('NFKD').toLowerCase().toUpperCase().toLowerCase();
  const plain = lower.replace(INVISIBLE_OR_ACCENT, '').replace(/[‘’]/, "'").replace('‐', '-');
  plainForms.set(character, plain);
  return plain;
}

/** Without the differences of letter case, Unicode form, accents and invisible characters. */
export function folded(reading: Reading): Reading {
  const plain = rewrite(reading, /\P{ASCII}/gu, plainForm);
  return { ...plain, text: plain.text.toLowerCase() };
}

export function fold(text: string): string {
  return folded(asWritten(text)).text;
}
