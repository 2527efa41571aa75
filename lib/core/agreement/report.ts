import { z } from 'zod';
import type { Taxonomy } from '../labels/taxonomy';
import { BLIND_COHORTS, cohortSchema, pairUp, presentCohorts } from './cohorts';
import type { RunRecord } from './records';
import { summarise, summarySchema } from './summary';

/** The figures of all blind pairs, with each cohort that is not the same set listed apart. */
export const reportSchema = summarySchema.extend({
  /** Who made the blind pairs: people, imported labels or synthetic ones. */
  pooled: z.array(cohortSchema),
  apart: z.partialRecord(cohortSchema, summarySchema),
});
export type Report = z.infer<typeof reportSchema>;

export function agreementReport(runs: readonly RunRecord[], taxonomies: Taxonomy[]): Report {
  const cohorts = pairUp(runs);
  const present = presentCohorts(cohorts).filter((id) => id !== 'blind');
  const pooled = present.filter((id) => BLIND_COHORTS.includes(id));
  const apart = present.filter((id) => pooled.length > 1 || !pooled.includes(id));
  return {
    ...summarise(cohorts.blind, taxonomies),
    pooled,
    apart: Object.fromEntries(apart.map((id) => [id, summarise(cohorts[id], taxonomies)])),
  };
}

/** Counts of runs, which explain what the figures rest on and what they lack. */
export const coverageSchema = z.object({
  agreed: z.number(),
  ruled: z.number(),
  awaitingAdjudication: z.number(),
  awaitingReview: z.number(),
  /** Settled by their only review. */
  single: z.number(),
  unqueued: z.number(),
  /** Left out of every other count and figure, because the caller may still review them. */
  hiddenRuns: z.number(),
  /** Of `hiddenRuns`, those whose labels a change of policy holds back. */
  heldBack: z.number(),
  /** Of `awaitingReview`, those that were finished once. Their finished pairs count. */
  reopenedWithPairs: z.number(),
  /** The runs that are in no figure, other than `hiddenRuns`, by cause. */
  withoutPair: z.object({
    awaitingReview: z.number(),
    oneReview: z.number(),
    unqueued: z.number(),
    excluded: z.number(),
  }),
});
export type Coverage = z.infer<typeof coverageSchema>;
