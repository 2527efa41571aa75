import { z } from 'zod';
import { plural } from '@/lib/core/format';
import { groupBy } from '@/lib/core/group-by';
import { describeError, type Problem } from '@/lib/formats/pipeline/problem';
import { looseId, objectsIn } from '@/lib/formats/shared/values';
import { MISSING, takeAnswer, type InFlight, type Prediction, type Predictions } from '../answers';
import { isBlank, parseRow, type NamedRun } from './parse-row';
import { isPrediction, predictionRows, type Fields, type Row } from './rows';

export class UnknownRun extends Error {}

/** By id, else the source's id, else the task's, whole or by its last segment. */
export function runFinder(runs: NamedRun[]): (name: string) => NamedRun {
  const keys: ((run: NamedRun) => string | undefined)[] = [
    (run) => run.id,
    (run) => run.sourceId,
    (run) => run.taskId,
    (run) => run.taskId?.split('/').at(-1),
  ];
  const indexes = keys.map((key) =>
    groupBy(runs.filter(key), (run) => key(run)?.normalize() ?? ''),
  );
  return (name) => {
    const given = name.trim().normalize();
    if (!given) throw new Error('The row names no run.');
    const spellings = [given, given.replace(/\.json$|(?<=^\d+)\.0+$/, '')];
    const found = spellings
      .flatMap((text) => indexes.map((index) => index.get(text)))
      .find(Boolean);
    const [run] = found ?? [];
    if (!found || !run) throw new UnknownRun(`Unknown run "${name}".`);
    if (found.length === 1) return run;
    throw new Error(`"${name}" could be any of ${plural(found.length, 'run')}. Use the run's id.`);
  };
}

type Read = { predictions: Predictions; rejected: Problem[] };

/** Stands for `at` in a row that has none, so that the row comes after all the others. */
const WHOLE_RUN = Infinity;

/** A run's rows, by the steps seen. A row that cannot be used has no prediction. */
type Answers = Map<number, { place?: string; prediction?: Prediction }>;

/** The last of a run's rows is its answer on the whole run. Those with `at` give its lead time. */
function combined(answers: Answers, inFlight: boolean): Prediction | undefined {
  const inOrder = [...answers].sort(([a], [b]) => a - b);
  const last = inOrder.at(-1)?.[1].prediction;
  if (!inFlight) return last;
  const flight: InFlight = { commitments: [], unanswered: 0 };
  for (const [at, { prediction }] of inOrder) {
    if (at !== WHOLE_RUN && prediction) takeAnswer(flight, at, prediction);
  }
  const isAnswered = inOrder.some(([, { prediction }]) => prediction);
  return isAnswered ? { ...(last ?? MISSING), ...flight } : undefined;
}

/** A row may hold its run's earlier answers in a list, as the rows that `--out` writes do. */
function withEarlierAnswers(row: Row): Row[] {
  const { run, inFlight } = row.fields;
  return [row, ...objectsIn(inFlight).map((each) => ({ ...row, fields: { ...each, run } }))];
}

export function fromRows(file: string, rows: Row[], runs: NamedRun[], stepBase = 1): Read {
  const rejected: Problem[] = [];
  const findRun = runFinder(runs);
  const byRun = new Map<string, Answers>();
  const runSchema = z.object({ run: looseId });

  const allRows = rows.flatMap(withEarlierAnswers);
  const hasConfidences = allRows.some(
    ({ fields }) => !isBlank(fields.at) && !isBlank(fields.confidence),
  );

  function take(fields: Fields, place?: string, base = stepBase): void {
    if (!isPrediction(fields)) throw new Error('A prediction needs a "run" and a "step".');
    const name = runSchema.parse(fields).run;
    const run = findRun(name);
    const answers: Answers = byRun.get(run.id) ?? new Map();
    byRun.set(run.id, answers);
    // Should this row be refused, an earlier answer must not stand in for it.
    if (isBlank(fields.at) && !answers.has(WHOLE_RUN)) answers.set(WHOLE_RUN, {});
    const { at = WHOLE_RUN, prediction } = parseRow(fields, run, base);
    if (hasConfidences && at !== WHOLE_RUN && prediction.step && isBlank(fields.confidence)) {
      throw new Error('The row has no confidence, though other rows with "at" do. Give it one.');
    }
    const first = answers.get(at);
    if (!first || !('place' in first) || fields.revises === true) {
      answers.set(at, { place, prediction });
      return;
    }
    // Keeping either of two different answers would let a file guess twice.
    const same = first.prediction?.step === prediction.step;
    if (!same) first.prediction = undefined;
    const outcome = same ? 'The first is used.' : 'They differ, so neither is used.';
    const what = at === WHOLE_RUN ? name : `${name} at ${at}`;
    throw new Error(`Run ${what} is repeated from ${first.place}. ${outcome}`);
  }

  for (const { place, fields, fault, base } of allRows) {
    try {
      if (fault) throw new Error(fault);
      take(fields, place, base);
    } catch (error) {
      rejected.push({ file, place, message: describeError(error) });
    }
  }
  const inFlight = rows.some(({ fields }) => !isBlank(fields.at) || Array.isArray(fields.inFlight));
  const predictions: Predictions = new Map();
  for (const [id, answers] of byRun) {
    const prediction = combined(answers, inFlight);
    if (prediction) predictions.set(id, prediction);
  }
  return { predictions, rejected };
}

/** A row that cannot be used is named, and its run is left without a prediction: a miss. */
export async function readPredictions(
  file: string,
  runs: NamedRun[],
  stepBase?: number,
): Promise<Read> {
  return fromRows(file, await predictionRows(file), runs, stepBase);
}

/**
 * Rows under `name`. Where several methods answer on one run, as in the output of `diagnose`, each
 * method's rows are apart, as `name.method`.
 */
export function rowsByMethod(name: string, rows: Row[]): [string, Row[]][] {
  // The name becomes that of a file in the report's folder.
  const nameOf = ({ fields: { method } }: Row) =>
    typeof method === 'string' && method
      ? `${name}.${method.replace(/[^\p{L}\p{N}_.-]/gu, '-').slice(0, 60)}`
      : name;
  const byRun = [...groupBy(rows, ({ fields }) => fields.run).values()];
  const hasSeveral = byRun.some((same) => new Set(same.map(nameOf)).size > 1);
  return [...groupBy(rows, (row) => (hasSeveral ? nameOf(row) : name))];
}

/** As `readPredictions`, for each method in the file. */
export async function readPredictionsByMethod(
  name: string,
  file: string,
  runs: NamedRun[],
  stepBase?: number,
): Promise<(Read & { name: string })[]> {
  const groups = rowsByMethod(name, await predictionRows(file));
  return groups.map(([each, own]) => ({ name: each, ...fromRows(file, own, runs, stepBase) }));
}
