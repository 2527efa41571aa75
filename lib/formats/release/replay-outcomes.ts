import { createHash } from 'node:crypto';
import { z } from 'zod';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { ARMS, testsLabel, type Arm } from '@/lib/core/replay/arms';
import { findHeader, readRows } from '../table/read-table';

/** Where a rerun started. Each field that its arm has no use for is empty. */
export interface RerunStart {
  arm: Arm;
  run: string;
  replay: string;
  /** Null where the replay's id stands for the step. */
  step: number | null;
  method: string;
}

export interface Rerun extends RerunStart {
  place: string;
  /** Tells reruns from one start apart: the round, if any, then the attempt or else the position. */
  attempt: string;
  /** The row gave its attempt or its round. A position tells reruns apart only within its own file. */
  numbered: boolean;
  /** The row gave its arm. One that gives none is about the final label. */
  namesArm: boolean;
  /** The ranges of the correction that were masked when its id was made. */
  masked: string;
  succeeded: boolean;
}

export interface RejectedRerun {
  place: string;
  message: string;
}

const cell = z
  .unknown()
  .optional()
  .transform((value) => String(value ?? '').trim());
const word = cell.transform((value) => value.toLowerCase());
const name = (field: string) =>
  z
    .union([z.string(), z.number(), z.boolean()], `"${field}" must be text or a number`)
    .nullish()
    .transform((value) => String(value ?? '').trim())
    .pipe(z.string().max(200, `"${field}" must have at most 200 characters`));

/** Whether a rerun succeeded, in any of its spellings. */
export const rerunOutcomeSchema = word.pipe(
  z.union(
    [
      z.literal('error'),
      z.stringbool({
        truthy: ['succeeded', 'success', 'passed', 'pass', 'true', '1'],
        falsy: ['failed', 'failure', 'fail', 'false', '0'],
      }),
    ],
    '"outcome" must be succeeded or failed, or error if the rerun could not be made',
  ),
);

const rowSchema = z.object({
  arm: word
    .transform((arm) => arm || 'corrected')
    .pipe(z.enum(ARMS, `"arm" must be one of ${ARMS.join(', ')}`)),
  replay: cell,
  masked: cell,
  run: cell,
  step: cell,
  method: z.unknown().optional(),
  round: name('round'),
  attempt: name('attempt'),
  outcome: rerunOutcomeSchema,
});

function startOf({ arm, replay, run, ...row }: z.infer<typeof rowSchema>): RerunStart {
  // A search's control belongs to a step. Its id, if it has one, names no correction.
  const keepsStep = arm === 'control' && (!replay || /-step-\d+$/.test(replay));
  if (testsLabel(arm) && !keepsStep) {
    if (!replay) throw new Error('"replay" must be the id from the exported file');
    return { arm, run: replay.replace(/-[^-]*$/, ''), replay, step: null, method: '' };
  }
  if (!run) throw new Error(`A ${arm} row needs the run's id in "run"`);
  const step = arm === 'restart' ? 1 : Number(row.step);
  if (!Number.isInteger(step) || step < 1) {
    throw new Error(`A ${arm} row needs a "step", counted from 1`);
  }
  const method = arm === 'repair' ? name('method').parse(row.method) : '';
  if (arm === 'repair' && !method) throw new Error('A repair row needs a "method"');
  return { arm, run, replay: '', step, method };
}

type Row = { place: string; read(): unknown };

function tableRows(text: string): Row[] {
  const header = findHeader(
    text,
    (line) => line.cells.some((name) => /^(replay|arm)$/i.test(name)) && line,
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
      .split(/\r\n?|\n/)
      .flatMap((line, index) =>
        line.trim()
          ? [{ place: `line ${index + 1}`, read: (): unknown => JSON.parse(line.trim()) }]
          : [],
      );
  }
}

export interface ReplayOutcomes {
  reruns: Rerun[];
  rejected: RejectedRerun[];
  /** How many rows report a time-out or a crash. They say nothing of the agent, so they are left out. */
  errors: number;
  /** A digest of the rows, with every column, which line endings and the like leave as it is. */
  file: string;
}

/** The outcomes of reruns. A row that cannot be read is named, and the others are kept. */
export function readReplayOutcomes(text: string): ReplayOutcomes {
  const rows = rowsOf(text);
  if (rows.length === 0) throw new Refusal('invalid', 'The file holds no outcomes.');
  const reruns: Rerun[] = [];
  const rejected: RejectedRerun[] = [];
  let errors = 0;
  const seen = new Map<string, number>();
  const hash = createHash('sha256');
  for (const { place, read } of rows) {
    try {
      const given = read();
      const row = rowSchema.parse(given);
      const { round, attempt, outcome } = row;
      if (outcome === 'error') {
        errors++;
        continue;
      }
      const start = startOf(row);
      hash.update(JSON.stringify([{ ...(given as object), outcome }]));
      const key = JSON.stringify([start, round]);
      const position = (seen.get(key) ?? 0) + 1;
      seen.set(key, position);
      reruns.push({
        ...start,
        place,
        attempt: `${round && `${round}/`}${attempt || position}`,
        numbered: Boolean(attempt || round),
        namesArm: Boolean((given as { arm?: unknown }).arm),
        masked: row.masked,
        succeeded: outcome,
      });
    } catch (error) {
      const causes =
        error instanceof z.ZodError ? error.issues : [{ message: errorMessage(error) }];
      rejected.push({ place, message: causes.map(({ message }) => message).join('; ') });
    }
  }
  return { reruns, rejected, errors, file: hash.digest('hex').slice(0, 16) };
}
