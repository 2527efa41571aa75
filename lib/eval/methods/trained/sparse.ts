import { hash32 } from '@/lib/core/random';

/** The features that are not zero. A feature with no value has the value 1. */
export type Row = { ids: number[]; values: number[] };

/** Names are hashed to ids, so that a saved model holds no text from the runs it learnt from. */
export const FEATURE_IDS = 2 ** 20;

export function featureId(name: string): number {
  return hash32(name) % FEATURE_IDS;
}

const namedIds = new Map<string, number>();

/** Collects features whose names come from a small fixed set. */
export function rowBuilder(): { row: Row; add(name: string, value?: number | boolean): void } {
  const row: Row = { ids: [], values: [] };
  return {
    row,
    add(name, value = 1) {
      if (!value) return;
      let id = namedIds.get(name);
      if (id === undefined) namedIds.set(name, (id = featureId(name)));
      row.ids.push(id);
      row.values.push(Number(value));
    },
  };
}

/** Rows in compressed form: row `r` is the entries from `starts[r]` up to `starts[r + 1]`. */
export type Matrix = { starts: Int32Array; columns: Int32Array; values: Float32Array };

export function rowCount(matrix: Matrix): number {
  return matrix.starts.length - 1;
}

export function dotRow({ starts, columns, values }: Matrix, row: number, w: Float64Array): number {
  let sum = 0;
  for (let at = starts[row] ?? 0, end = starts[row + 1] ?? 0; at < end; at++) {
    sum += (values[at] ?? 0) * (w[columns[at] ?? 0] ?? 0);
  }
  return sum;
}

export function addRow(matrix: Matrix, row: number, factor: number, into: Float64Array): void {
  const { starts, columns, values } = matrix;
  for (let at = starts[row] ?? 0, end = starts[row + 1] ?? 0; at < end; at++) {
    const column = columns[at] ?? 0;
    into[column] = (into[column] ?? 0) + factor * (values[at] ?? 0);
  }
}

/** Turns scores into probabilities in place. */
export function softmax(scores: Float64Array): Float64Array {
  let [top, total] = [-Infinity, 0];
  for (const score of scores) top = Math.max(top, score);
  for (let i = 0; i < scores.length; i++) total += scores[i] = Math.exp((scores[i] ?? 0) - top);
  for (let i = 0; i < scores.length; i++) scores[i] = (scores[i] ?? 0) / total;
  return scores;
}

export function sigmoid(value: number): number {
  return 1 / (1 + Math.exp(-value));
}
