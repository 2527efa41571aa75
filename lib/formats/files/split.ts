import { Refusal } from '@/lib/core/errors';
import { LIMITS, tooLarge } from '../limits';

const [NEWLINE, QUOTE, COMMA, BACKSLASH] = [0x0a, 0x22, 0x2c, 0x5c];

/** Gathers the pieces of one record across chunks. */
class Pending {
  private pieces: Buffer[] = [];
  private size = 0;

  add(piece: Buffer): void {
    this.size += piece.length;
    if (this.size > LIMITS.recordBytes) throw tooLarge('A record', LIMITS.recordBytes);
    this.pieces.push(piece);
  }

  take(last: Buffer = Buffer.alloc(0)): Buffer {
    if (!this.size) return last;
    const whole = Buffer.concat([...this.pieces, last]);
    [this.pieces, this.size] = [[], 0];
    return whole;
  }
}

export async function* splitLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const pending = new Pending();
  for await (const chunk of chunks) {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      yield pending.take(chunk.subarray(start, end));
    }
    pending.add(chunk.subarray(start));
  }
  yield pending.take();
}

/** The bytes of each item of a top-level list, so that a list of any length can be streamed. */
export async function* splitItems(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const pending = new Pending();
  let [depth, inString, escaped, closed] = [0, false, false, false];
  for await (const chunk of chunks) {
    let start = 0;
    for (let i = 0; i < chunk.length; i++) {
      const byte = chunk[i] ?? 0;
      if (escaped) escaped = false;
      else if (inString) {
        if (byte === BACKSLASH) escaped = true;
        else if (byte === QUOTE) inString = false;
      } else if (closed) {
        if (byte > 0x20) throw new Refusal('invalid', 'There is text after the end of the list.');
      } else if (byte === QUOTE) inString = true;
      else if (byte === 0x5b || byte === 0x7b) {
        if (depth++ === 0) start = i + 1;
      } else {
        closed = (byte === 0x5d || byte === 0x7d) && --depth === 0;
        if (!closed && !(byte === COMMA && depth === 1)) continue;
        yield pending.take(chunk.subarray(start, i));
        start = i + 1;
      }
    }
    if (depth > 0) pending.add(chunk.subarray(start));
  }
  if (!closed) throw new Refusal('invalid', 'The JSON is cut off: its list is never closed.');
}
