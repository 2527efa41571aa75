import { seededRandom, shuffled } from '@/lib/core/random';
import { innerFolds, type Fitted } from './ranker';
import {
  backward,
  CELLS,
  FIRST_FEATURE_ROW,
  forwardAll,
  hazardLoss,
  logChances,
  UNITS,
} from './recurrent';
import { rowCount, type Matrix } from './sparse';

/** `right` is the decisive row, or null for a run that never went wrong. */
export type Sequence = { group: string; rows: Matrix; right: number | null };

const MOST_EPOCHS = 16;
const PATIENCE = 2;
const LEARNING_RATE = 0.1;
const BATCH = 4;

/** A large corpus needs few passes: training stops after about this many runs. */
const MOST_RUNS_READ = 6000;

export function sequenceSize(width: number): number {
  return (FIRST_FEATURE_ROW + width) * UNITS;
}

/** The steps after the decisive one say nothing about its hazard. */
function stepsAtRisk({ rows, right }: Sequence): number {
  return right === null ? rowCount(rows) : right + 1;
}

/** Adagrad. Each call of `epoch` reads the runs once more. */
function trainer(sequences: Sequence[], width: number, seed: number) {
  const random = seededRandom(`sequence ${seed}`);
  const weights = new Float64Array(sequenceSize(width));
  for (let at = 0; at < CELLS * UNITS; at++) weights[at] = random() - 0.5;
  const failed = sequences.filter((sequence) => sequence.right !== null).length;
  const atRisk = sequences.reduce((sum, sequence) => sum + stepsAtRisk(sequence), 0);
  weights[CELLS * UNITS] = Math.log((failed + 1) / (atRisk - failed + 1));
  const gradient = new Float64Array(weights.length);
  // Starting above zero keeps a rare word from taking a full step on its first sighting.
  const squares = new Float64Array(weights.length).fill(4);

  function update(): void {
    for (let at = 0; at < weights.length; at++) {
      const slope = gradient[at];
      if (!slope) continue;
      const sum = (squares[at] = (squares[at] ?? 0) + slope * slope);
      weights[at] = (weights[at] ?? 0) - (LEARNING_RATE * slope) / Math.sqrt(sum);
      gradient[at] = 0;
    }
  }

  function epoch(): void {
    const batch = Math.max(BATCH, Math.ceil(sequences.length / 150));
    shuffled(sequences, random).forEach((sequence, at) => {
      const passes = forwardAll(weights, sequence.rows, stepsAtRisk(sequence));
      backward(weights, sequence.rows, passes, sequence.right, gradient);
      if ((at + 1) % batch === 0 || at + 1 === sequences.length) update();
    });
  }
  return { weights, epoch };
}

/** The number of epochs is the one with the least held-out loss among these runs. */
export function fitSequence(sequences: Sequence[], width: number, seed: number): Fitted {
  const most = Math.min(MOST_EPOCHS, Math.max(2, Math.floor(MOST_RUNS_READ / sequences.length)));
  const trials = innerFolds(sequences, seed).map(({ train, test }) => ({
    test,
    ...trainer(train, width, seed),
  }));
  let best = { epochs: most, loss: Infinity, fitted: [] as Float64Array[] };
  for (
    let epochs = 1;
    trials.length && epochs <= Math.min(most, best.epochs + PATIENCE);
    epochs++
  ) {
    let loss = 0;
    for (const { epoch, weights, test } of trials) {
      epoch();
      for (const held of test) {
        loss += hazardLoss(forwardAll(weights, held.rows, stepsAtRisk(held)), held.right);
      }
    }
    if (loss < best.loss)
      best = { epochs, loss, fitted: trials.map(({ weights }) => weights.slice()) };
  }
  const { weights, epoch } = trainer(sequences, width, seed);
  for (let done = 0; done < best.epochs; done++) epoch();
  const heldOut: Fitted['heldOut'] = new Map();
  best.fitted.forEach((inner, at) => {
    for (const { rows } of trials[at]?.test ?? []) heldOut.set(rows, logChances(inner, rows));
  });
  return { weights, heldOut };
}
