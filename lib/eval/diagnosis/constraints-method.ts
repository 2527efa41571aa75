import { readConstraints } from '@/lib/core/constraints/parse';
import { violationFinding, type Violation } from '@/lib/core/constraints/violation';
import { AGENTRX_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import { ABSTAIN, type Attribution, type Method } from '../method';
import { createChecker, validationLog } from './checker';

/** The numbers are chosen by hand, and are not fitted probabilities. */
const CONFIDENCE = { low: 0.2, medium: 0.5, high: 0.8 };

function moreSerious(held: Violation | undefined, next: Violation): Violation {
  return held && CONFIDENCE[held.impact] >= CONFIDENCE[next.impact] ? held : next;
}

function blame(violation?: Violation): Attribution {
  if (!violation) return ABSTAIN;
  return {
    step: violation.step,
    confidence: CONFIDENCE[violation.impact],
    failureClass: violation.class,
    taxonomy: AGENTRX_TAXONOMY.id,
    feedback: `Step ${violation.step} breaks the rule "${violation.description}"`,
  };
}

/** The earliest violation of the highest impact in a log, with the whole log as findings. */
export function attributeLog(log: Violation[]): Attribution {
  const worst = log.reduce<Violation | undefined>(moreSerious, undefined);
  return { ...blame(worst), taxonomy: AGENTRX_TAXONOMY.id, findings: log.map(violationFinding) };
}

export const constraints: Method = {
  name: 'constraints',
  description: 'Names the earliest violation of the highest impact in the validation log.',
  prepare(context) {
    const set = readConstraints(context.constraints);
    return {
      locate: (run) => attributeLog(validationLog(run, set)),
      watch(start) {
        const check = createChecker(start, set);
        let worst: Violation | undefined;
        return (step) => {
          for (const { violation } of check(step).breaches) worst = moreSerious(worst, violation);
          return blame(worst);
        };
      },
    };
  },
};
