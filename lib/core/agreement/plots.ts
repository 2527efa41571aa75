import { z } from 'zod';
import type { Taxonomy } from '../labels/taxonomy';
import { agreementWithin } from '../stats/pairs';
import { statisticSchema } from '../stats/statistic';
import { ASPECTS, unitsOf } from './aspects';
import { classNames } from './class-keys';
import { byName } from './dimensions';
import type { Comparison } from './records';
import { methodFor } from './summary';

const cellSchema = z.object({ a: z.number(), b: z.number(), count: z.number() });

export const stepPlotsSchema = z.object({
  /** Steps that a cell spans on each axis, starting at its `a` and `b`. */
  cellSize: z.number(),
  cells: z.array(cellSchema),
  tolerance: z.array(z.object({ within: z.number(), share: statisticSchema })),
});
export type StepPlots = z.infer<typeof stepPlotsSchema>;

const MOST_CELLS = 1200;
const TOLERANCES = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 15, 20];

/** The first step of the cell that holds a step. */
export function cellOf(step: number, cellSize: number): number {
  return step - ((step - 1) % cellSize);
}

/** A's step against B's, in cells few enough to draw, and agreement against tolerance. */
export function stepPlots(pairs: readonly Comparison[]): StepPlots {
  const units = unitsOf(pairs, ASPECTS.step);
  const options = { ...methodFor(pairs.length), whenEmpty: ASPECTS.step.whenEmpty };
  let cellSize = 1;
  let cells = merge(
    units.flatMap((unit) => unit.pairs.map(([a, b]) => ({ a, b, count: 1 }))),
    1,
  );
  while (cells.length > MOST_CELLS) cells = merge(cells, (cellSize *= 2));
  return {
    cellSize,
    cells: cells.sort((x, y) => x.a - y.a || x.b - y.b),
    tolerance: TOLERANCES.map((within) => ({
      within,
      share: agreementWithin(units, within, options),
    })),
  };
}

function merge(cells: StepPlots['cells'], cellSize: number): StepPlots['cells'] {
  const merged = new Map<string, StepPlots['cells'][number]>();
  for (const cell of cells) {
    const a = cellOf(cell.a, cellSize);
    const b = cellOf(cell.b, cellSize);
    const key = `${a},${b}`;
    merged.set(key, { a, b, count: cell.count + (merged.get(key)?.count ?? 0) });
  }
  return [...merged.values()];
}

export const confusionSchema = z.object({
  classes: z.array(z.object({ key: z.string(), name: z.string() })),
  /** `counts[i][j]` pairs have A's class `i` and B's class `j`. */
  counts: z.array(z.array(z.number())),
});
export type Confusion = z.infer<typeof confusionSchema>;

export function classConfusion(pairs: readonly Comparison[], taxonomies: Taxonomy[]): Confusion {
  const tally = new Map<string, Map<string, number>>();
  const keys = new Set<string>();
  for (const pair of pairs) {
    const picked = ASPECTS.class.pick(pair.a, pair.b, taxonomies);
    if (!picked) continue;
    const [a, b] = picked;
    const row = tally.get(a) ?? new Map<string, number>();
    tally.set(a, row.set(b, (row.get(b) ?? 0) + 1));
    keys.add(a).add(b);
  }
  const classes = [...classNames(keys, taxonomies)]
    .map(([key, name]) => ({ key, name }))
    .sort(byName);
  return {
    classes,
    counts: classes.map((a) => classes.map((b) => tally.get(a.key)?.get(b.key) ?? 0)),
  };
}
