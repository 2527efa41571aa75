import { z } from 'zod';
import { CHANNELS, type Channel, type StepCode } from './encode';
import { FEATURE_IDS, type Matrix } from './sparse';

/** The features that a model has a weight for. Their columns follow the order here. */
export const spaceSchema = z.array(
  z.object({
    channel: z.enum(CHANNELS),
    ids: z.array(z.number().int().min(0)),
    /** Inverse document frequency for words; 1 for the rest. */
    scales: z.array(z.number()),
  }),
);
export type Space = z.infer<typeof spaceSchema>;

const MOST_WORDS = 3000;
const FEWEST_RUNS_WITH_A_WORD = 3;

/**
 * The vectors of words and embeddings are scaled to this length, so that a long step weighs no more
 * than a short one.
 */
const TEXT_NORM = 2.5;

export function spaceWidth(space: Space): number {
  return space.reduce((sum, { ids }) => sum + ids.length, 0);
}

/**
 * The number of columns that need no later steps. They come first, since hindsight is the last
 * channel.
 */
export function causalWidth(space: Space): number {
  return spaceWidth(space.filter(({ channel }) => channel !== 'hindsight'));
}

/**
 * Chooses the features from the training runs alone. A word must occur in several runs, since a
 * rarer one would only identify a task.
 */
export function buildSpace(runs: StepCode[][], channels: Channel[]): Space {
  return channels.map((channel) => {
    const inSteps = new Int32Array(FEATURE_IDS);
    const inRuns = new Int32Array(FEATURE_IDS);
    const lastRun = new Int32Array(FEATURE_IDS);
    const seen: number[] = [];
    let steps = 0;
    runs.forEach((codes, run) => {
      steps += codes.length;
      for (const code of codes) {
        for (const id of code[channel]?.ids ?? []) {
          if (!inSteps[id]) seen.push(id);
          inSteps[id] = (inSteps[id] ?? 0) + 1;
          if (lastRun[id] !== run + 1) inRuns[id] = (inRuns[id] ?? 0) + 1;
          lastRun[id] = run + 1;
        }
      }
    });
    if (channel !== 'text') return { channel, ids: seen, scales: seen.map(() => 1) };
    const ids = seen
      .filter((id) => (inRuns[id] ?? 0) >= FEWEST_RUNS_WITH_A_WORD)
      .sort((a, b) => (inRuns[b] ?? 0) - (inRuns[a] ?? 0) || a - b)
      .slice(0, MOST_WORDS);
    return { channel, ids, scales: ids.map((id) => 1 + Math.log(steps / (inSteps[id] ?? 1))) };
  });
}

/** Finds an id's place in a list, or -1. Ids are hashes already, so this beats a Map severalfold. */
function placeFinder(ids: number[]): (id: number) => number {
  const mask = 2 ** Math.ceil(Math.log2(4 * ids.length + 2)) - 1;
  const slots = new Int32Array(mask + 1).fill(-1);
  const slotOf = (id: number) => {
    let slot = id & mask;
    while (slots[slot] !== -1 && ids[slots[slot] ?? 0] !== id) slot = (slot + 1) & mask;
    return slot;
  };
  ids.forEach((id, place) => (slots[slotOf(id)] = place));
  return (id) => slots[slotOf(id)] ?? -1;
}

function normalise(values: Float32Array): void {
  let squares = 0;
  for (let at = 0; at < values.length; at++) squares += (values[at] ?? 0) ** 2;
  const factor = TEXT_NORM / Math.sqrt(squares || 1);
  for (let at = 0; at < values.length; at++) values[at] = (values[at] ?? 0) * factor;
}

/** Gives a row for each step, in the space's columns. Features outside the space are dropped. */
export function projector(space: Space): (codes: StepCode[]) => Matrix {
  const parts = space.map(({ channel, ids, scales }, at) => ({
    channel,
    scales: Float64Array.from(scales),
    placeOf: placeFinder(ids),
    offset: spaceWidth(space.slice(0, at)),
  }));
  return (codes) => {
    let most = 0;
    for (const code of codes) for (const part of parts) most += code[part.channel]?.ids.length ?? 0;
    const starts = new Int32Array(codes.length + 1);
    const [columns, values] = [new Int32Array(most), new Float32Array(most)];
    let filled = 0;
    for (const [step, code] of codes.entries()) {
      for (const { channel, scales, placeOf, offset } of parts) {
        const row = code[channel];
        const from = filled;
        for (let at = 0; row && at < row.ids.length; at++) {
          const place = placeOf(row.ids[at] ?? 0);
          if (place < 0) continue;
          columns[filled] = offset + place;
          values[filled++] = (row.values[at] ?? 1) * (scales[place] ?? 1);
        }
        if (channel === 'text' || channel === 'embedding') normalise(values.subarray(from, filled));
      }
      starts[step + 1] = filled;
    }
    return { starts, columns, values };
  };
}
