import { groupBy } from '../group-by';
import type { OutlineRow } from './schemas';

/** Rows by step number. Some may not have arrived yet. */
export type Outline = ReadonlyMap<number, OutlineRow>;

export interface StepFilter {
  actor?: string;
  tool?: string;
  errors?: boolean;
}

const DEEPEST = 64;

export function isFiltering(filter: StepFilter): boolean {
  return filter.actor !== undefined || filter.tool !== undefined || filter.errors === true;
}

export function passesFilter(row: OutlineRow | undefined, filter: StepFilter): boolean {
  return (
    (filter.actor === undefined || row?.actor === filter.actor) &&
    (filter.tool === undefined || row?.tools.includes(filter.tool) === true) &&
    (!filter.errors || row?.error === true)
  );
}

/** The steps that started the sub-agents around a step, nearest first. */
export function ancestors(outline: Outline, step: number): number[] {
  const found: number[] = [];
  let parent = outline.get(step)?.parent;
  while (parent !== undefined && found.length < DEEPEST) {
    found.push(parent);
    parent = outline.get(parent)?.parent;
  }
  return found;
}

/** A filter looks inside folded sub-agents too. */
export function visibleSteps(
  stepCount: number,
  outline: Outline,
  filter: StepFilter,
  folded: ReadonlySet<number>,
): number[] {
  const all = Array.from({ length: stepCount }, (_, index) => index + 1);
  if (isFiltering(filter)) return all.filter((step) => passesFilter(outline.get(step), filter));
  if (folded.size === 0) return all;
  return all.filter((step) => !ancestors(outline, step).some((parent) => folded.has(parent)));
}

/** How many steps lie under each step that starts a sub-agent. */
export function countDescendants(outline: Outline): Map<number, number> {
  const counts = new Map<number, number>();
  for (const step of outline.keys()) {
    for (const parent of ancestors(outline, step)) {
      counts.set(parent, (counts.get(parent) ?? 0) + 1);
    }
  }
  return counts;
}

/** The index of the first of the sorted `steps` that is `step` or later; their count if none is. */
export function indexFrom(steps: readonly number[], step: number): number {
  let [low, high] = [0, steps.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((steps[middle] ?? step) < step) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The nearest of the sorted `steps` after or before `step`. */
export function neighbour(
  steps: readonly number[],
  step: number,
  direction: 1 | -1,
): number | undefined {
  return steps[direction > 0 ? indexFrom(steps, step + 1) : indexFrom(steps, step) - 1];
}

export function includesStep(steps: readonly number[], step: number): boolean {
  return steps[indexFrom(steps, step)] === step;
}

export interface Turn {
  number: number;
  /** The step that stands for the turn: its first that is not bookkeeping, if it has one. */
  lead: number;
  steps: number[];
  /** The steps that fold away. The lead and steps that show an error never do. */
  bookkeeping: number[];
}

/** The turn of each step in the outline. */
export function turnsByStep(outline: Outline): Map<number, Turn> {
  const turns = new Map<number, Turn>();
  for (const [number, rows] of groupBy([...outline.values()], (row) => row.turn)) {
    const steps = rows.map((row) => row.number);
    const lead = rows.find((row) => !row.bookkeeping)?.number ?? steps[0] ?? 0;
    const folding = rows.filter((row) => row.bookkeeping && !row.error && row.number !== lead);
    const turn = { number, lead, steps, bookkeeping: folding.map((row) => row.number) };
    for (const step of steps) turns.set(step, turn);
  }
  return turns;
}

/** Leaves out bookkeeping, apart from the steps in `kept`. */
export function withoutBookkeeping(
  steps: readonly number[],
  turns: ReadonlyMap<number, Turn>,
  kept: ReadonlySet<number>,
): number[] {
  return steps.filter((step) => kept.has(step) || !turns.get(step)?.bookkeeping.includes(step));
}

/** One step for each turn, and those in `kept`. */
export function turnLeads(
  steps: readonly number[],
  turns: ReadonlyMap<number, Turn>,
  kept: ReadonlySet<number> = new Set(),
): number[] {
  return steps.filter((step) => kept.has(step) || (turns.get(step)?.lead ?? step) === step);
}
