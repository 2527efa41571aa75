import { z } from 'zod';
import type { Answer } from '../labels/answer';
import { comparableClasses } from '../labels/compare-classes';
import type { Taxonomy } from '../labels/taxonomy';
import type { Policy } from './policy';
import { DISPUTE_REASON_NAMES, type DisputeReason } from './run-state';

const REASONS = Object.keys(DISPUTE_REASON_NAMES) as DisputeReason[];
export const disputeReasonSchema = z.enum(REASONS);

export type DisputeRules = Pick<
  Policy,
  'tolerance' | 'disputeProcessQuality' | 'disputeOutcomeQuality' | 'disputeCriticalNodes'
> & { taxonomies: Taxonomy[] };

/** The gap between the earliest steps of the answers that name any. */
export function stepDistance(answers: Answer[]): number {
  const firsts = answers.filter(({ steps }) => steps.length).map(({ steps }) => Math.min(...steps));
  return firsts.length ? Math.max(...firsts) - Math.min(...firsts) : 0;
}

function differ(a: number | undefined, b: number | undefined): boolean {
  return a !== undefined && b !== undefined && a !== b;
}

function judgeANodeDifferently(a: Answer, b: Answer): boolean {
  return (a.criticalNodes ?? []).some((node) =>
    b.criticalNodes?.some((other) => other.step === node.step && other.sound !== node.sound),
  );
}

/** Why these answers need a ruling. Empty when they agree. */
export function disputeReasons(answers: Answer[], rules: DisputeRules): DisputeReason[] {
  const anyPair = (test: (a: Answer, b: Answer) => boolean): boolean =>
    answers.some((a, i) => answers.slice(i + 1).some((b) => test(a, b)));
  const holds: Partial<Record<DisputeReason, boolean>> = {
    verdict: anyPair((a, b) => a.verdict !== b.verdict),
    step: stepDistance(answers) > rules.tolerance,
    class: anyPair((a, b) => {
      const classes = comparableClasses(a, b, rules.taxonomies);
      return classes !== null && classes[0] !== classes[1];
    }),
    compound: answers.some((answer) => answer.verdict === 'compound'),
    process_quality:
      rules.disputeProcessQuality && anyPair((a, b) => differ(a.processQuality, b.processQuality)),
    outcome_quality:
      rules.disputeOutcomeQuality && anyPair((a, b) => differ(a.outcomeQuality, b.outcomeQuality)),
    critical_node: rules.disputeCriticalNodes && anyPair(judgeANodeDifferently),
  };
  return REASONS.filter((reason) => holds[reason]);
}
