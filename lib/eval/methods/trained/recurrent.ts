import { rowCount, sigmoid, type Matrix } from './sparse';

/**
 * A gated recurrent network whose output at each step is a hazard: the chance that this step is
 * the decisive one, given that no earlier step was. It reads forwards only.
 *
 * The weights are a table with `UNITS` columns: one for the output, then a gate and a candidate for
 * each cell. Its rows are the cells' last state, then a bias, then the step's features.
 * A feature beyond the table, as hindsight is, has no effect.
 */
export const CELLS = 6;
export const UNITS = 1 + 2 * CELLS;
export const FIRST_FEATURE_ROW = CELLS + 1;

export type Pass = {
  hazard: number;
  /** The output's logit, then each gate and candidate after its activation. */
  units: Float64Array;
  before: Float64Array;
  state: Float64Array;
};

export const NO_STATE = new Float64Array(CELLS);

function addWeights(units: Float64Array, weights: Float64Array, row: number, input: number): void {
  for (let unit = 0, at = row * UNITS; unit < UNITS; unit++, at++) {
    units[unit] = (units[unit] ?? 0) + input * (weights[at] ?? 0);
  }
}

export function forward(
  weights: Float64Array,
  { starts, columns, values }: Matrix,
  step: number,
  before: Float64Array,
): Pass {
  const units = new Float64Array(UNITS);
  for (let row = 0; row <= CELLS; row++) addWeights(units, weights, row, before[row] ?? 1);
  for (let at = starts[step] ?? 0, end = starts[step + 1] ?? 0; at < end; at++) {
    const row = FIRST_FEATURE_ROW + (columns[at] ?? 0);
    if (row * UNITS < weights.length) addWeights(units, weights, row, values[at] ?? 0);
  }
  const state = new Float64Array(CELLS);
  for (let cell = 0; cell < CELLS; cell++) {
    const gate = (units[1 + cell] = sigmoid(units[1 + cell] ?? 0));
    const candidate = (units[1 + CELLS + cell] = Math.tanh(units[1 + CELLS + cell] ?? 0));
    state[cell] = (1 - gate) * (before[cell] ?? 0) + gate * candidate;
  }
  const hazard = Math.min(1 - 1e-9, Math.max(1e-9, sigmoid(units[0] ?? 0)));
  return { hazard, units, before, state };
}

export function forwardAll(weights: Float64Array, rows: Matrix, steps: number): Pass[] {
  let state: Float64Array = NO_STATE;
  return Array.from({ length: steps }, (_, step) => {
    const pass = forward(weights, rows, step, state);
    state = pass.state;
    return pass;
  });
}

/** The log of the chance that each step is the first to go wrong. */
export function logChances(weights: Float64Array, rows: Matrix): Float64Array {
  let survived = 0;
  return Float64Array.from(forwardAll(weights, rows, rowCount(rows)), ({ hazard }) => {
    const here = survived + Math.log(hazard);
    survived += Math.log1p(-hazard);
    return here;
  });
}

/** Minus the log of the chance that the run goes wrong at `right`, or never when that is null. */
export function hazardLoss(passes: Pass[], right: number | null): number {
  return passes.reduce(
    (sum, { hazard }, at) => sum - Math.log(at === right ? hazard : 1 - hazard),
    0,
  );
}

/** Back-propagation through time. Adds the gradient of `hazardLoss` to `gradient`. */
export function backward(
  weights: Float64Array,
  { starts, columns, values }: Matrix,
  passes: Pass[],
  right: number | null,
  gradient: Float64Array,
): void {
  const toState = new Float64Array(CELLS);
  const toUnits = new Float64Array(UNITS);
  const spread = (row: number, input: number) => {
    for (let unit = 0, at = row * UNITS; unit < UNITS; unit++, at++) {
      gradient[at] = (gradient[at] ?? 0) + input * (toUnits[unit] ?? 0);
    }
  };
  passes.toReversed().forEach(({ hazard, units, before }, back) => {
    const step = passes.length - 1 - back;
    toUnits[0] = hazard - Number(step === right);
    for (let cell = 0; cell < CELLS; cell++) {
      const [gate, candidate] = [units[1 + cell] ?? 0, units[1 + CELLS + cell] ?? 0];
      const slope = toState[cell] ?? 0;
      toUnits[1 + cell] = slope * (candidate - (before[cell] ?? 0)) * gate * (1 - gate);
      toUnits[1 + CELLS + cell] = slope * gate * (1 - candidate * candidate);
      toState[cell] = slope * (1 - gate);
    }
    for (let cell = 0; cell < CELLS; cell++) {
      let slope = toState[cell] ?? 0;
      for (let unit = 0; unit < UNITS; unit++) {
        slope += (toUnits[unit] ?? 0) * (weights[cell * UNITS + unit] ?? 0);
      }
      toState[cell] = slope;
    }
    for (let row = 0; row <= CELLS; row++) spread(row, before[row] ?? 1);
    for (let at = starts[step] ?? 0, end = starts[step + 1] ?? 0; at < end; at++) {
      const row = FIRST_FEATURE_ROW + (columns[at] ?? 0);
      if (row * UNITS < weights.length) spread(row, values[at] ?? 0);
    }
  });
}
