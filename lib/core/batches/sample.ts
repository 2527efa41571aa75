import { groupBy } from '../group-by';
import { hash32 } from '../random';

export interface Candidate {
  /** The run's digest. */
  id: string;
  /** Its value in each field that the sample is stratified by. */
  stratum: (string | null)[];
}

export interface SampleDesign {
  seed: number;
  size: number;
  allocation: 'proportional' | 'equal';
}

export interface Stratum {
  values: (string | null)[];
  population: number;
  drawn: number;
}

/** An order that depends on the seed and the ids alone, not on the order in which they came. */
export function seededOrder<T extends { id: string }>(items: readonly T[], seed: string): T[] {
  return items
    .map((item) => ({ item, place: hash32(`${seed}:${item.id}`) }))
    .sort((a, b) => a.place - b.place || (a.item.id < b.item.id ? -1 : 1))
    .map(({ item }) => item);
}

/** Largest remainders, in whole numbers so that no tie depends on rounding. */
function proportionally(populations: number[], size: number): number[] {
  const total = populations.reduce((sum, count) => sum + count, 0);
  const floors = populations.map((count) => Math.floor((count * size) / total));
  const roundedUp = new Set(
    populations
      .map((count, at) => ({ at, remainder: (count * size) % total }))
      .sort((a, b) => b.remainder - a.remainder)
      .slice(0, size - floors.reduce((sum, count) => sum + count, 0))
      .map(({ at }) => at),
  );
  return floors.map((count, at) => count + Number(roundedUp.has(at)));
}

/** What a small stratum cannot fill is shared among the larger ones. */
function equally(populations: number[], size: number): number[] {
  const quotas = populations.map(() => 0);
  const ascending = [...populations.entries()].sort((a, b) => a[1] - b[1]);
  let left = size;
  for (const [done, [at, count]] of ascending.entries()) {
    const quota = Math.min(count, Math.floor(left / (ascending.length - done)));
    quotas[at] = quota;
    left -= quota;
  }
  return quotas;
}

/** A stratified random sample without replacement. It takes every candidate if there are too few. */
export function drawSample<T extends Candidate>(
  candidates: readonly T[],
  { seed, size, allocation }: SampleDesign,
): { sample: T[]; strata: Stratum[] } {
  const ordered = seededOrder(candidates, `sample:${seed}`);
  const strata = [...groupBy(ordered, ({ stratum }) => JSON.stringify(stratum))].map(
    ([id, members]) => ({ id, members }),
  );
  // The seed also breaks ties between strata.
  const groups = seededOrder(strata, `strata:${seed}`);
  const quotas = (allocation === 'equal' ? equally : proportionally)(
    groups.map(({ members }) => members.length),
    Math.min(size, candidates.length),
  );
  const drawn = groups
    .map((group, at) => ({ ...group, sample: group.members.slice(0, quotas[at]) }))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  return {
    sample: drawn.flatMap(({ sample }) => sample),
    strata: drawn.map(({ members, sample }) => ({
      values: members[0]?.stratum ?? [],
      population: members.length,
      drawn: sample.length,
    })),
  };
}
