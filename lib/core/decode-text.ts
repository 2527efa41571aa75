import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { chardet } from 'jschardet';
import { Refusal } from './errors';

/** How much of a file is looked at to tell its encoding. Looking costs about 40 ms a megabyte. */
export const SAMPLE_BYTES = 1 << 18;

/** The encodings that people's files come in: the detector's names, and the decoder's. */
const ENCODINGS: Record<string, string> = {
  ascii: 'utf-8',
  'utf-8': 'utf-8',
  'utf-16-le': 'utf-16le',
  'utf-16-be': 'utf-16be',
  'windows-1252': 'windows-1252',
};

export function encodingOf(start: Uint8Array): string {
  const options = { includeEncodings: Object.keys(ENCODINGS), maxBytes: SAMPLE_BYTES };
  const detected = () => chardet.detect(start, options).encoding?.toLowerCase();
  return getBOMEncoding(start) ?? ENCODINGS[detected() ?? ''] ?? 'utf-8';
}

/** Decodes a file chunk by chunk. Bytes that do not fit its encoding are refused. */
export function textDecoder(): (chunk: Uint8Array, isLast?: boolean) => string {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  return (chunk, isLast = false) => {
    decoder ??= new TextDecoder(encodingOf(chunk), { fatal: true });
    try {
      return decoder.decode(chunk, { stream: !isLast });
    } catch {
      throw new Refusal(
        'invalid',
        'Part of the file is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8") and try again.',
      );
    }
  };
}

export function decodeText(bytes: Uint8Array | ArrayBuffer): string {
  return textDecoder()(new Uint8Array(bytes), true);
}
