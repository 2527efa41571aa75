import { z } from 'zod';
import { allPairs } from '../stats/pairs';
import type { Comparison, ReviewRecord, RunRecord } from './records';

export const COHORT_NAMES = {
  blind: 'All blind pairs',
  people: 'Pairs of people',
  imported: 'Pairs with an imported label',
  synthetic: 'Pairs with a synthetic label',
  control: 'Controls',
  calibration: 'Calibration',
  assisted: 'Assisted reviews',
  extra: 'Extra reviews',
} as const;
export type Cohort = keyof typeof COHORT_NAMES;
export const COHORTS = Object.keys(COHORT_NAMES) as Cohort[];
export const cohortSchema = z.enum(COHORTS);

/** The cohorts that `blind` pools. */
export const BLIND_COHORTS: readonly Cohort[] = ['people', 'imported', 'synthetic'];

const calibrates = ({ kind }: ReviewRecord) => kind === 'calibration' || kind === 'trusted';

/** Each pair is in exactly one cohort besides `blind`: the first that fits. */
function cohortOf({ run, a, b }: Comparison): Cohort {
  if (run.purpose === 'training' || run.purpose === 'check') return 'calibration';
  if (calibrates(a) || calibrates(b)) return 'calibration';
  if (run.purpose === 'control') return 'control';
  if (a.kind === 'extra' || b.kind === 'extra') return 'extra';
  if (a.assisted || b.assisted) return 'assisted';
  if (a.origin === 'synthetic' || b.origin === 'synthetic') return 'synthetic';
  return a.origin === 'imported' || b.origin === 'imported' ? 'imported' : 'people';
}

export type Cohorts = Record<Cohort, Comparison[]>;

/** Every two reviews of every run, by cohort. The pairs of one run stay next to each other. */
export function pairUp(runs: readonly RunRecord[]): Cohorts {
  const cohorts = Object.fromEntries(COHORTS.map((id) => [id, [] as Comparison[]])) as Cohorts;
  for (const run of runs) {
    const reviews = run.reviews.filter((review) => review.origin !== 'model');
    // Sorting is slow to start, and most runs have one pair, whose order needs only a comparison.
    if (reviews.length > 2) reviews.sort((x, y) => (x.reviewer < y.reviewer ? -1 : 1));
    for (const [x, y] of allPairs(reviews)) {
      const pair = x.reviewer < y.reviewer ? { run, a: x, b: y } : { run, a: y, b: x };
      const cohort = cohortOf(pair);
      cohorts[cohort].push(pair);
      if (BLIND_COHORTS.includes(cohort)) cohorts.blind.push(pair);
    }
  }
  return cohorts;
}

/** The cohorts that hold pairs. `blind` is listed only where it pools more than one. */
export function presentCohorts(cohorts: Cohorts): Cohort[] {
  const present = COHORTS.filter((id) => cohorts[id].length > 0);
  const pooled = present.filter((id) => BLIND_COHORTS.includes(id));
  const apart = present.filter((id) => id !== 'blind' && !pooled.includes(id));
  return pooled.length > 1 ? [...pooled, 'blind', ...apart] : [...pooled, ...apart];
}
