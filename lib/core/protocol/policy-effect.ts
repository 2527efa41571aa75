import { z } from 'zod';
import { plural } from '../format';
import type { RunState } from './run-state';

/** What a change of policy does, in runs. Nothing here depends on an answer that the caller may not read. */
export const policyEffectSchema = z.object({
  /** They enter the queue. */
  queued: z.number(),
  /** They were finished, and go back in the queue for more reviews. */
  reopened: z.number(),
  /** The reopened runs that lose their final label until those reviews are in. */
  finalLabelsLost: z.number(),
  /** They have enough reviews under the new count. */
  closed: z.number(),
  /** They stay in review, with another reviewer count. */
  recounted: z.number(),
  newlyDisputed: z.number(),
  newlyAgreed: z.number(),
  /** They keep their count, because of a batch, calibration, a ruling, an exclusion or an adjudicator at work. */
  kept: z.number(),
  /** They get another count, and are in none of the counts above because the caller may review them. */
  hiddenRuns: z.number(),
  /** Whether the labels of the runs that close are held back until a lead shows them. */
  holdsLabels: z.boolean(),
});
export type PolicyEffect = z.infer<typeof policyEffectSchema>;

interface Standing {
  state: RunState;
  closed: boolean;
}

export interface RunChange {
  before: Standing;
  after: Standing;
  recounted: boolean;
  /** The caller is blind to it, as things stand before the change. */
  blind: boolean;
}

export function tallyChanges(changes: RunChange[]): Omit<PolicyEffect, 'kept' | 'holdsLabels'> {
  const count = (runs: RunChange[], holds: (run: RunChange) => boolean): number =>
    runs.filter(holds).length;
  const seen = changes.filter(({ blind }) => !blind);
  const moved = (from: RunState, to: RunState): number =>
    count(seen, ({ before, after }) => before.state === from && after.state === to);
  // Reopened runs are counted even when the caller is blind to them: that a run was closed reveals
  // nothing of its labels.
  const reopens = ({ before, after }: RunChange): boolean => before.closed && !after.closed;
  return {
    queued: moved('unqueued', 'open'),
    reopened: count(changes, reopens),
    finalLabelsLost: moved('agreed', 'open') + moved('single', 'open'),
    // These are not split into agreed and disputed, since nobody may read their labels yet.
    closed: count(seen, ({ before, after }) => !before.closed && after.closed),
    recounted: moved('open', 'open'),
    newlyDisputed: moved('agreed', 'disputed'),
    newlyAgreed: moved('disputed', 'agreed'),
    hiddenRuns: count(changes, (run) => run.blind && run.recounted && !run.before.closed),
  };
}

type Counts = Omit<PolicyEffect, 'holdsLabels'>;

/** The effect on all the runs, from the effect on each part of them. */
export function addEffects(parts: Counts[]): Counts {
  const sum = { ...tallyChanges([]), kept: 0 };
  for (const part of parts) {
    for (const name of Object.keys(sum) as (keyof Counts)[]) sum[name] += part[name];
  }
  return sum;
}

/** One line for each thing that happens, or that has happened once the change is `saved`. */
export function describeEffect(effect: PolicyEffect, saved = false): string[] {
  const lost =
    effect.finalLabelsLost > 0
      ? ` ${plural(effect.finalLabelsLost, 'final label')} must wait for those reviews.`
      : '';
  const lines: [number, string, string?][] = [
    [effect.queued, 'Added to the queue'],
    [
      effect.reopened,
      'Back in the queue for more reviews',
      `${lost} Their finished reviews still count in the agreement figures.`,
    ],
    [effect.closed, 'Closed with the reviews already in'],
    [effect.recounted, 'Still in review, with the new reviewer count'],
    [effect.newlyDisputed, 'From agreed to disputed'],
    [effect.newlyAgreed, 'From disputed to agreed'],
    [
      effect.hiddenRuns,
      saved ? 'Open to you for review before the change' : 'Open to you for review now',
      saved
        ? ' Any or all of them may have closed, if they had the new number of reviews already.'
        : ' Any or all of them may close, if they have the new number of reviews already.',
    ],
    [
      effect.kept,
      'Left with the same reviewer count',
      ' They are in a batch or in calibration, ruled, excluded or with an adjudicator.',
    ],
  ];
  return lines
    .filter(([runs]) => runs > 0)
    .map(([runs, what, more = '']) => `${what}: ${plural(runs, 'run')}.${more}`);
}

export function explainHeldBack(runs: number): string | null {
  if (runs === 0) return null;
  return `The labels of ${plural(runs, 'run')} that a change of policy closed are held back from every table, figure and release, so that the change can be undone. A lead can show them on the Policy page.`;
}
