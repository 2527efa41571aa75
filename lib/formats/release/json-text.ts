// A long run is written a step at a time. As one string it would double the memory that it takes.

const CHUNK_CHARACTERS = 65_536;
/** A document's fields, and the items of its lists. */
const LEVELS_TAKEN_APART = 2;

function* pieces(value: unknown, gap: string, level: number): Generator<string> {
  const newLine = (depth: number): string => (gap ? `\n${gap.repeat(depth)}` : '');
  const isList = Array.isArray(value);
  const isOpened = isList || (level === 0 && typeof value === 'object');
  const entries = isOpened && level < LEVELS_TAKEN_APART ? Object.entries(value ?? {}) : [];
  const written = isList ? entries : entries.filter(([, item]) => item !== undefined);
  if (written.length === 0) {
    const text = JSON.stringify(value ?? null, null, gap);
    yield gap ? text.replaceAll('\n', newLine(level)) : text;
    return;
  }
  let before = isList ? '[' : '{';
  for (const [key, item] of written) {
    yield before + newLine(level + 1) + (isList ? '' : `${JSON.stringify(key)}:${gap && ' '}`);
    yield* pieces(item, gap, level + 1);
    before = ',';
  }
  yield newLine(level) + (isList ? ']' : '}');
}

/** The text of `JSON.stringify(value, null, gap)` and then `end`, for plain data. */
export function* jsonChunks(value: unknown, gap = '', end = ''): Generator<string> {
  let chunk = '';
  for (const piece of pieces(value, gap, 0)) {
    chunk += piece;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk + end;
}

/** Some readers, Python's `splitlines` among them, also break lines at these three characters. */
export function escapeLineBreaks(json: string): string {
  return json
    .replaceAll('\u0085', '\\u0085')
    .replaceAll('\u2028', '\\u2028')
    .replaceAll('\u2029', '\\u2029');
}

/** One line of JSON Lines. */
export function* jsonLineChunks(value: unknown): Generator<string> {
  for (const chunk of jsonChunks(value, '', '\n')) yield escapeLineBreaks(chunk);
}

/** Bytes are held outside the JavaScript heap. */
export function bytesOf(chunks: Iterable<string>): Buffer {
  return Buffer.concat(Array.from(chunks, (chunk) => Buffer.from(chunk)));
}
