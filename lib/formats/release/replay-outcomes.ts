import { createHash } from 'node:crypto';
import { z } from 'zod';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { findHeader, readRows } from '../table/read-table';

export interface Rerun {
  place: string;
  replay: string;
  /** Tells reruns of one replay apart. By default, its position among them in the file. */
  attempt: string;
  /** The row gave its attempt. A position tells reruns apart only within its own file. */
  numbered: boolean;
  succeeded: boolean;
}

export interface RejectedRerun {
  place: string;
  message: string;
}

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform((v) => String(v).trim());

const rowSchema = z.object({
  replay: z.string('"replay" must be the id from the exported file').trim(),
  attempt: scalar.pipe(z.string().max(200)).nullish(),
  outcome: z
    .unknown()
    .transform((value) => String(value).trim())
    .pipe(
      z.stringbool({
        truthy: ['succeeded', 'success', 'passed', 'pass', 'true', '1'],
        falsy: ['failed', 'failure', 'fail', 'false', '0'],
        error: '"outcome" must be succeeded or failed',
      }),
    ),
});

type Row = { place: string; read(): unknown };

function tableRows(text: string): Row[] {
  const header = findHeader(
    text,
    (line) => line.cells.some((name) => /^replay$/i.test(name)) && line,
  );
  if (!header) {
    throw new Refusal(
      'invalid',
      'The file is neither JSON nor a table with the columns "replay" and "outcome".',
    );
  }
  const names = header.cells.map((name) => name.toLowerCase());
  return readRows(text, header).map(({ cells, line }) => ({
    place: `line ${line}`,
    read: () => Object.fromEntries(names.map((name, at) => [name, cells[at]])),
  }));
}

function rowsOf(text: string): Row[] {
  if (!/^\s*[[{]/.test(text)) return tableRows(text);
  try {
    const items: unknown[] = [JSON.parse(text.trim())].flat();
    return items.map((item, index) => ({ place: `item ${index + 1}`, read: () => item }));
  } catch {
    return text
      .split('\n')
      .flatMap((line, index) =>
        line.trim()
          ? [{ place: `line ${index + 1}`, read: (): unknown => JSON.parse(line.trim()) }]
          : [],
      );
  }
}

/**
 * The outcomes of reruns. A row that cannot be read is named, and the others are kept.
 * `file` is a digest of the rows, with every column, which line endings and the like leave as it is.
 */
export function readReplayOutcomes(text: string): {
  reruns: Rerun[];
  rejected: RejectedRerun[];
  file: string;
} {
  const rows = rowsOf(text);
  if (rows.length === 0) throw new Refusal('invalid', 'The file holds no outcomes.');
  const reruns: Rerun[] = [];
  const rejected: RejectedRerun[] = [];
  const seen = new Map<string, number>();
  const hash = createHash('sha256');
  for (const { place, read } of rows) {
    try {
      const row = read();
      const { replay, attempt, outcome } = rowSchema.parse(row);
      hash.update(JSON.stringify([{ ...(row as object), outcome }]));
      const position = (seen.get(replay) ?? 0) + 1;
      seen.set(replay, position);
      reruns.push({
        place,
        replay,
        attempt: attempt || String(position),
        numbered: Boolean(attempt),
        succeeded: outcome,
      });
    } catch (error) {
      const causes =
        error instanceof z.ZodError ? error.issues : [{ message: errorMessage(error) }];
      rejected.push({ place, message: causes.map(({ message }) => message).join('; ') });
    }
  }
  return { reruns, rejected, file: hash.digest('hex').slice(0, 16) };
}
