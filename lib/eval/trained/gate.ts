import { fitRanker, rowProbabilities } from './ranker';
import { rowCount, type Matrix } from './sparse';

/** A whole run as the largest size that each feature takes in it, against an empty second row. */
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

/** Fewer runs of either outcome than this cannot teach the difference. */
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
  const fine = runs.filter((run) => run.right === null).length;
  if (Math.min(fine, runs.length - fine) < FEWEST_OF_EACH) return null;
  const choices = runs.map(({ group, rows, right }) => ({
    group,
    rows: pooled(rows, width),
    right: right === null ? 1 : 0,
    weight: runs.length / 2 / (right === null ? fine : runs.length - fine),
  }));
  return fitRanker(choices, width + 1, seed).weights;
}

export function failureChance(rows: Matrix, gate: Float64Array): number {
  return rowCount(rows) ? (rowProbabilities(pooled(rows, gate.length - 1), gate)[0] ?? 0) : 0;
}
