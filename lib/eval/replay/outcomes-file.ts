// Outcomes are appended as they come, so that a replay can carry on however it was stopped.
import { appendFileSync, mkdirSync, readFileSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { Refusal } from '@/lib/core/errors';
import type { Tally } from '@/lib/core/replay/effect';
import { parseEmbedded } from '@/lib/formats/shared/values';
import type { Reply } from './command';
import type { Rerun } from './starts';

/** Digests of what the outcomes came from: `round` of the command and seed, `data` of the runs. */
export type Origin = { round: string; data: string };

const rowSchema = z.looseObject({
  run: z.string(),
  arm: z.string(),
  step: z.number(),
  attempt: z.number(),
  outcome: z.enum(['succeeded', 'failed', 'error']),
  error: z.string().optional(),
  key: z.string(),
  round: z.string(),
  data: z.string(),
});
export type OutcomeRow = z.infer<typeof rowSchema>;

export type Outcomes = {
  rowOf(rerun: Rerun): OutcomeRow | undefined;
  add(rerun: Rerun, reply: Reply): void;
};

export function isSettled(row?: OutcomeRow): boolean {
  return row !== undefined && row.outcome !== 'error';
}

export function tallyOf(outcomes: Outcomes, reruns: Rerun[]): Tally {
  const rows = reruns.map(outcomes.rowOf).filter(isSettled);
  const succeeded = rows.filter((row) => row?.outcome === 'succeeded').length;
  return { succeeded, reruns: rows.length };
}

function parseRow(file: string, line: string, number: number, origin: Origin): OutcomeRow {
  const refuse = (why: string) =>
    new Refusal('conflict', `${file} ${why}. Give another folder to --out, or move the file away.`);
  const row = rowSchema.safeParse(parseEmbedded(line)).data;
  if (!row) throw refuse(`has something other than an outcome of replay on line ${number}`);
  if (row.data !== origin.data) throw refuse('holds outcomes of another release or other runs');
  if (row.round !== origin.round) throw refuse('holds outcomes of another command or seed');
  return row;
}

function readRows(file: string, origin: Origin): OutcomeRow[] {
  const bytes = readFileSync(file);
  const whole = bytes.lastIndexOf('\n') + 1;
  const lines = bytes.toString().split('\n');
  // A write that was cut short leaves the start of a row. Anything else there is someone's own.
  const end = lines.at(-1) ?? '';
  const isTorn = '{"run":"'.startsWith(end.slice(0, 8)) && !isJson(end);
  const rows = (isTorn ? lines.slice(0, -1) : lines).flatMap((line, at) =>
    line.trim() ? parseRow(file, line, at + 1, origin) : [],
  );
  if (isTorn) truncateSync(file, whole);
  else appendFileSync(file, '\n');
  return rows;
}

const isJson = (text: string) => typeof parseEmbedded(text) === 'object';

/** Makes the file if need be. It refuses one that another command or other runs wrote. */
export function openOutcomes(file: string, origin: Origin): Outcomes {
  mkdirSync(path.dirname(file), { recursive: true });
  appendFileSync(file, '');
  const rows = new Map<string, OutcomeRow>();
  const keep = (row: OutcomeRow) => isSettled(rows.get(row.key)) || rows.set(row.key, row);
  readRows(file, origin).forEach(keep);
  return {
    rowOf: ({ key }) => rows.get(key),
    add({ run, replay, masked, arm, step, method, attempt, seed, key }, reply) {
      const { outcome } = reply;
      const error = 'error' in reply ? reply.error : undefined;
      const row = {
        ...{ run: run.id, replay, masked, arm, step, method, attempt, outcome, error },
        ...{ seed, key, ...origin },
      };
      appendFileSync(file, `${JSON.stringify(row)}\n`);
      keep(row);
    },
  };
}
