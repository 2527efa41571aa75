import { intervalAlpha } from './alpha';
import type { BootstrapOptions } from './bootstrap';
import type { StepUnit } from './kappa-by-length';
import { undefinedStatistic, type Statistic } from './statistic';
import type { Pair } from './unit';

/** Interval alpha on (step - 1) / (steps - 1). A run of one step has no position and is left out. */
export function alphaPosition(units: readonly StepUnit[], options?: BootstrapOptions): Statistic {
  const placed = units
    .filter((unit) => unit.stepCount > 1)
    .map(({ pairs, raters, stepCount }) => ({
      raters,
      pairs: pairs.map(([a, b]): Pair<number> => [
        (a - 1) / (stepCount - 1),
        (b - 1) / (stepCount - 1),
      ]),
    }));
  if (units.length > 0 && placed.length === 0) {
    return undefinedStatistic('every run has one step, so a step has no position');
  }
  return intervalAlpha(placed, options);
}
