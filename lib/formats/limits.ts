import { Refusal } from '@/lib/core/errors';
import { formatBytes } from '@/lib/core/format';
import { MAX_JSON_DEPTH } from '@/lib/core/json';
import { storableText } from '@/lib/core/trace/text';

/** Each is far above real use. docs/import.md lists them. */
export const LIMITS = {
  fileBytes: 20e9,
  /** One line, one item of a list, or one JSON document that is not a list. */
  recordBytes: 400e6,
  /** A row group of a Parquet file, once it is unpacked. */
  rowGroupBytes: 1e9,
  /** An Excel workbook is held in memory: its XML, and each sheet up to its last row and column. */
  workbookBytes: 200e6,
  workbookCells: 20e6,
  /** Everything that the archives of one import unpack to. */
  unpackedBytes: 50e9,
  /** Unpacked over packed size, once an archive has unpacked to `freeUnpackedBytes`. */
  unpackRatio: 500,
  freeUnpackedBytes: 100e6,
  archiveDepth: 3,
  files: 500_000,
  jsonDepth: MAX_JSON_DEPTH,
  /** The steps of a run in a project, as JSON. The other limits in run-size.ts follow from it. */
  runBytes: 200e6,
  stepsInRun: 100_000,
  stepBytes: 32e6,
  imageBytes: 32e6,
  /** Ids, actors and other names. */
  nameLength: 500,
} as const;

export function tooLarge(what: string, limit: number): Refusal {
  return new Refusal('too_large', `${what} is larger than the limit of ${formatBytes(limit)}.`);
}

export function checkUnpackRatio(unpacked: number, packed: number): void {
  if (unpacked <= Math.max(LIMITS.freeUnpackedBytes, packed * LIMITS.unpackRatio)) return;
  const message = `It unpacks to more than ${LIMITS.unpackRatio} times its size, which is the limit.`;
  throw new Refusal('too_large', message);
}

/** A name as it is stored. Names are indexed, and Postgres refuses a long index entry. */
export function checkName(field: string, name: string): string {
  if (name.length <= LIMITS.nameLength) return storableText(name);
  throw new Refusal('too_large', `The ${field} is longer than ${LIMITS.nameLength} characters.`);
}

/** Passes bytes on until there are too many. */
export async function* withinLimit(
  chunks: AsyncIterable<Uint8Array> | Uint8Array[],
  what: string,
  limit: number,
): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit) throw tooLarge(what, limit);
    yield chunk;
  }
}
