import { z } from 'zod';
import { plural } from '../format';
import type { Policy } from '../protocol/policy';

export const obstacleSchema = z.object({
  kind: z.enum(['too_few_annotators', 'no_reviewer_left', 'no_adjudicator', 'no_ruler_left']),
  message: z.string(),
});
export type Obstacle = z.infer<typeof obstacleSchema>;

export interface Staffing {
  annotators: number;
  adjudicators: number;
  /** The most reviews that a queued run wants besides its imported labels. Null if none is queued. */
  membersNeeded: number | null;
  /** Runs that want more reviews than there are people who may still give one. */
  unreviewable: number;
  /** Disputed runs on which nobody may rule. */
  unrulable: number;
  /** Reviews are still to come, or no run has been queued yet. */
  reviewing: boolean;
}

/** Each way in which the policy cannot be met, with what a lead can do about it. */
export function findObstacles(
  staffing: Staffing,
  policy: Pick<Policy, 'reviewers' | 'overlap' | 'consensus'>,
): Obstacle[] {
  const { annotators, adjudicators, unreviewable, unrulable, reviewing } = staffing;
  const asked = policy.overlap > 0 ? policy.reviewers : 1;
  const wanted = staffing.membersNeeded ?? asked;
  const demand =
    wanted === asked
      ? `The policy asks for ${plural(wanted, 'reviewer')} a run`
      : `Some runs need ${plural(wanted, 'reviewer')} besides any imported labels`;
  const remedy = policy.consensus
    ? 'Add an adjudicator who reviews none of them.'
    : 'Add an adjudicator who reviews none of them, or allow consensus rulings.';
  const candidates: [boolean, Obstacle['kind'], string][] = [
    [
      reviewing && annotators < wanted,
      'too_few_annotators',
      `${demand}, and the project has ${plural(annotators, 'annotator')}. Invite more${annotators > 0 ? ', or lower the number of reviewers' : ''}.`,
    ],
    [
      unreviewable > 0 && annotators > 0,
      'no_reviewer_left',
      `${plural(unreviewable, 'run')} cannot get enough reviews. Too few annotators are left who have not reviewed them, skipped them or seen their labels. Invite another, or ask for fewer reviews.`,
    ],
    [
      unrulable > 0,
      'no_ruler_left',
      `Nobody may rule on ${plural(unrulable, 'disputed run')}, because ${adjudicators > 0 ? 'every adjudicator reviewed them' : 'the project has no adjudicator'}. ${remedy}`,
    ],
    [
      unrulable === 0 && reviewing && adjudicators === 0 && !policy.consensus,
      'no_adjudicator',
      'The project has no adjudicator, so disputes will wait. Give someone that role, or allow consensus rulings.',
    ],
  ];
  return candidates.filter(([holds]) => holds).map(([, kind, message]) => ({ kind, message }));
}
