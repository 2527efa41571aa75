import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { Refusal } from './errors';

const UNREADABLE =
  'The file is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8") and try again.';

/**
 * Decodes a file chunk by chunk, as UTF-8 or as its byte-order mark says. Any other bytes are
 * refused, since a guess at their encoding could change a trace without anyone noticing.
 * With `fatal` off they become U+FFFD, which is enough to tell what kind of file this is.
 */
export function textDecoder(fatal = true): (chunk: Uint8Array, isLast?: boolean) => string {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  return (chunk, isLast = false) => {
    // UTF-16 without a mark would pass as UTF-8 with a NUL beside every letter.
    if (fatal && !decoder && chunk.subarray(0, 2).includes(0))
      throw new Refusal('invalid', UNREADABLE);
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8', { fatal });
    try {
      return decoder.decode(chunk, { stream: !isLast });
    } catch {
      throw new Refusal('invalid', UNREADABLE);
    }
  };
}

export function decodeText(bytes: Uint8Array | ArrayBuffer): string {
  return textDecoder()(new Uint8Array(bytes), true);
}
