import { BUILT_IN, type BuiltInId, type RuleFacts } from '@/lib/core/constraints/built-in';
import type { Violation } from '@/lib/core/constraints/violation';
import type { Evidence } from '@/lib/core/labels/finding';
import { clip } from '@/lib/core/reading/code-points';
import type { Call, ReadStep, Result } from '../events';

/** A violation, with the call that broke the rule or the failed result that the agent ignored. */
export type Breach = { violation: Violation; call?: Call; after?: Result };

/**
 * Checks one run. It is given each step once, in order, and keeps what it needs of earlier steps.
 */
export type Rule = (step: ReadStep) => Breach[];

export function violationOf(
  { id, description, class: failureClass, impact }: RuleFacts & { id: string },
  step: number,
  detail: string,
  quotes: Evidence[],
): Violation {
  return {
    step,
    constraint: id,
    evidence: quotes[0]?.quote ?? '',
    description,
    detail: clip(detail, 400),
    class: failureClass,
    impact,
    quotes: quotes.filter(({ quote }) => quote),
  };
}

export function builtIn(
  id: BuiltInId,
  step: number,
  detail: string,
  quotes: Evidence[],
): Violation {
  return violationOf({ id, ...BUILT_IN[id] }, step, detail, quotes);
}

/** Text from a run, short and on one line, for use inside a sentence. */
export function inQuotes(text: string): string {
  return JSON.stringify(clip(text.slice(0, 400).replace(/\s+/g, ' ').trim(), 80));
}
