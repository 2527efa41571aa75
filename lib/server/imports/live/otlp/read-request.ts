import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { tooLarge } from '@/lib/formats/limits';
import { isObject } from '@/lib/formats/shared/values';
import { resourceSpans, spanReaders, type OtlpSpan } from '@/lib/formats/spans/otlp';
import { MESSAGES } from './messages';

export type Encoding = 'json' | 'protobuf';

/** Before and after decompression. */
export const REQUEST_BYTES = 64e6;

/** Goes by gzip's first two bytes, with which neither JSON nor protobuf can begin. */
export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

async function unpack(bytes: Uint8Array): Promise<Uint8Array> {
  if (!isGzip(bytes)) return bytes;
  try {
    return await promisify(gunzip)(bytes, { maxOutputLength: REQUEST_BYTES });
  } catch (error) {
    if (isObject(error) && error.code === 'ERR_BUFFER_TOO_LARGE') {
      throw tooLarge('The request, once unpacked,', REQUEST_BYTES);
    }
    throw new Refusal('invalid', `The body is not whole gzip data: ${errorMessage(error)}.`);
  }
}

function decode(bytes: Uint8Array, encoding: Encoding): unknown {
  const { request } = MESSAGES;
  try {
    return encoding === 'json'
      ? JSON.parse(new TextDecoder().decode(bytes))
      : request.toObject(request.decode(bytes), { longs: String });
  } catch (error) {
    throw new Refusal('invalid', `The body is not OTLP ${encoding}: ${errorMessage(error)}`);
  }
}

/** The spans of an export request, and the reason for each one that cannot be taken. */
export async function readRequest(
  bytes: Uint8Array,
  encoding: Encoding,
): Promise<{ spans: OtlpSpan[]; rejected: string[] }> {
  const record = decode(await unpack(bytes), encoding);
  if (!isObject(record) || (Object.keys(record).length && !Array.isArray(resourceSpans(record)))) {
    throw new Refusal('invalid', 'The body has no list of "resourceSpans".');
  }
  const spans: OtlpSpan[] = [];
  const rejected: string[] = [];
  for (const read of spanReaders(record)) {
    try {
      const span = read();
      if (/^(?!0+:)[0-9a-f]{32}:(?!0+$)[0-9a-f]{16}$/.test(`${span.traceId}:${span.id}`)) {
        spans.push(span);
      } else {
        rejected.push(`The span "${span.name.slice(0, 80)}" has an invalid trace or span id.`);
      }
    } catch (error) {
      rejected.push(errorMessage(error));
    }
  }
  return { spans, rejected };
}
