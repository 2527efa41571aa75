import { isAscii, isUtf8 } from 'node:buffer';
import { LIMITS } from '../limits';
import { chunksOf, readBytes, type Entry } from './entry';

export type Warn = (message: string) => void;

/** By its mark, or by the zero bytes between the ASCII characters that open a text. */
function wideEncoding(start: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  const [a, b, c, d] = start;
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return 'utf-16le';
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return 'utf-16be';
  return undefined;
}

/** The file as UTF-8, whether it was saved so or as UTF-16. */
export async function* utf8Chunks(entry: Entry): AsyncGenerator<Buffer> {
  let decoder: TextDecoder | undefined;
  let first = true;
  for await (const chunk of chunksOf(entry)) {
    const encoding = first && wideEncoding(chunk);
    if (encoding) decoder = new TextDecoder(encoding);
    first = false;
    yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
  }
}

/** Text less its byte-order mark. Bytes that are not UTF-8 are read as well as they can be. */
export function decodeUtf8(bytes: Buffer, warn?: Warn): string {
  if (isAscii(bytes)) return bytes.toString('latin1');
  const text = bytes.toString('utf8').replace(/^\ufeff/, '');
  if (isUtf8(bytes)) return text;
  if (/[\u0080-\ufffc]/.test(text)) {
    warn?.('Some bytes are not UTF-8, and are shown as \ufffd.');
    return text;
  }
  warn?.('The text is not UTF-8, so it was read as Windows-1252.');
  // Streaming avoids a shortcut in some versions of Node that decodes this as Latin-1.
  return new TextDecoder('windows-1252').decode(bytes, { stream: true });
}

export function decodeText(bytes: Buffer, warn?: Warn): string {
  const encoding = wideEncoding(bytes);
  return encoding ? new TextDecoder(encoding).decode(bytes) : decodeUtf8(bytes, warn);
}

export async function readText(entry: Entry, warn?: Warn): Promise<string> {
  return decodeText(await readBytes(entry, LIMITS.recordBytes), warn);
}
