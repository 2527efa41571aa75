import { stableFraction } from '@/lib/core/random';
import { foldsByTask, type Fold } from '../../corpus/folds';
import { minimise } from './minimise';
import { addRow, dotRow, rowCount, softmax, type Matrix } from './sparse';

/** Rows to choose among, with the right one. */
export type Choice = { group: string; rows: Matrix; right: number; weight?: number };

/** Weights, and the log chances that inner folds gave to each run which they did not learn from. */
export type Fitted = { weights: Float64Array; heldOut: Map<Matrix, Float64Array> };

const PENALTIES = [100, 30, 10, 3, 1];
const INNER_FOLDS = 3;

/** Choosing a setting needs far fewer runs than fitting does. */
const MOST_TUNING_RUNS = 400;

export function innerFolds<T extends { group: string }>(items: T[], seed: number): Fold<T>[] {
  const share = MOST_TUNING_RUNS / items.length;
  const sample = items.filter((item) => stableFraction(item.group) < share);
  return foldsByTask(sample, INNER_FOLDS, `inner ${seed}`).filter((fold) => fold.train.length);
}

export function rowProbabilities(rows: Matrix, weights: Float64Array): Float64Array {
  const scores = new Float64Array(rowCount(rows));
  for (let row = 0; row < scores.length; row++) scores[row] = dotRow(rows, row, weights);
  return softmax(scores);
}

function logLoss(choices: Choice[], weights: Float64Array, gradient?: Float64Array): number {
  let loss = 0;
  for (const { rows, right, weight = 1 } of choices) {
    const chances = rowProbabilities(rows, weights);
    loss -= weight * Math.log(Math.max(chances[right] ?? 0, 1e-300));
    for (let row = 0; gradient && row < chances.length; row++) {
      const error = (chances[row] ?? 0) - Number(row === right);
      if (Math.abs(error) > 1e-6) addRow(rows, row, weight * error, gradient);
    }
  }
  return loss;
}

function fit(choices: Choice[], penalty: number, start: Float64Array): Float64Array {
  return minimise((weights, gradient) => logLoss(choices, weights, gradient), penalty, start);
}

/** A softmax over rows. Its penalty is the one with the least held-out loss among these runs. */
export function fitRanker(choices: Choice[], width: number, seed: number): Fitted {
  const folds = innerFolds(choices, seed);
  let fitted: Float64Array[] = [];
  let best = { penalty: 1, loss: Infinity, fitted };
  for (const penalty of folds.length ? PENALTIES : []) {
    fitted = folds.map((fold, at) =>
      fit(fold.train, penalty, fitted[at] ?? new Float64Array(width)),
    );
    const loss = fitted.reduce((sum, w, at) => sum + logLoss(folds[at]?.test ?? [], w), 0);
    if (loss >= best.loss) break;
    best = { penalty, loss, fitted };
  }
  const heldOut: Fitted['heldOut'] = new Map();
  best.fitted.forEach((weights, at) => {
    for (const { rows } of folds[at]?.test ?? [])
      heldOut.set(rows, rowProbabilities(rows, weights).map(Math.log));
  });
  return { weights: fit(choices, best.penalty, new Float64Array(width)), heldOut };
}

/**
 * Reduces a run to two rows for the ranker to choose between: the largest magnitude of each feature
 * over its steps (the run failed), and an empty row (it did not).
 */
function pooled({ columns, values, starts }: Matrix, width: number): Matrix {
  const largest = new Float32Array(width + 1);
  const present = [width];
  largest[width] = 1;
  for (let at = 0, end = starts.at(-1) ?? 0; at < end; at++) {
    const column = columns[at] ?? 0;
    const value = values[at] ?? 0;
    const held = largest[column] ?? 0;
    if (Math.abs(value) <= Math.abs(held)) continue;
    if (!held) present.push(column);
    largest[column] = value;
  }
  return {
    starts: Int32Array.of(0, present.length, present.length),
    columns: new Int32Array(present),
    values: new Float32Array(present.map((column) => largest[column] ?? 0)),
  };
}

/** With fewer failed or successful runs than this, the model is not trained to tell them apart. */
const FEWEST_OF_EACH = 3;

/**
 * Logistic regression of failure on a whole run, or null when there is too little to learn from.
 * Both outcomes weigh the same, since a corpus's share of successes is its curators' choice.
 */
export function fitGate(
  runs: { group: string; rows: Matrix; right: number | null }[],
  width: number,
  seed: number,
): Float64Array | null {
  const succeeded = runs.filter((run) => run.right === null).length;
  if (Math.min(succeeded, runs.length - succeeded) < FEWEST_OF_EACH) return null;
  const choices = runs.map(({ group, rows, right }) => ({
    group,
    rows: pooled(rows, width),
    right: right === null ? 1 : 0,
    weight: runs.length / 2 / (right === null ? succeeded : runs.length - succeeded),
  }));
  return fitRanker(choices, width + 1, seed).weights;
}

export function failureChance(rows: Matrix, gate: Float64Array): number {
  return rowCount(rows) ? (rowProbabilities(pooled(rows, gate.length - 1), gate)[0] ?? 0) : 0;
}
