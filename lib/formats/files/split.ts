import { Refusal } from '@/lib/core/errors';
import { LIMITS, tooLarge } from '../limits';

function withinLimit(record: string): string {
  if (record.length > LIMITS.recordBytes) throw tooLarge('A record', LIMITS.recordBytes);
  return record;
}

/** Unlike `node:readline`, this stops at a line that would fill the memory. */
export async function* splitLines(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let pending = '';
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = withinLimit(pending + lines[0]);
    pending = lines.pop() ?? '';
    yield* lines;
  }
  yield pending;
}

/**
 * The text of each item of a top-level list, so that a list of any length can be streamed.
 * A streaming JSON parser would refuse the whole list for one NaN, which Python often writes.
 */
export async function* splitItems(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let [pending, depth, inString, escaped, closed] = ['', 0, false, false, false];
  for await (const chunk of chunks) {
    let start = 0;
    for (let i = 0; i < chunk.length; i++) {
      const char = chunk.charAt(i);
      if (escaped) escaped = false;
      else if (inString) {
        if (char === '\\') escaped = true;
        else if (char === '"') inString = false;
      } else if (closed) {
        if (char > ' ') throw new Refusal('invalid', 'There is text after the end of the list.');
      } else if (char === '"') inString = true;
      else if (char === '[' || char === '{') {
        if (depth++ === 0) start = i + 1;
      } else {
        closed = (char === ']' || char === '}') && --depth === 0;
        if (!closed && !(char === ',' && depth === 1)) continue;
        yield pending + chunk.slice(start, i);
        [pending, start] = ['', i + 1];
      }
    }
    if (depth > 0) pending = withinLimit(pending + chunk.slice(start));
  }
  if (!closed) throw new Refusal('invalid', 'The JSON is cut off: its list is never closed.');
}
