import type { RuleEvidence } from '@/lib/core/api/diagnosis';
import type { ConstraintSet } from '@/lib/core/constraints/language';
import { readConstraints } from '@/lib/core/constraints/parse';
import { violationFinding, type Violation } from '@/lib/core/constraints/violation';
import { confidenceLevel } from '@/lib/core/diagnosis/diagnosis';
import type { Subgoal } from '@/lib/core/labels/answer';
import type { Label } from '@/lib/core/labels/label';
import { AGENTRX_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import { ABSTAIN, type Attribution, type BlindRun, type Method } from '../method';
import { createChecker, validationLog } from './checker';
import { traceLifecycles } from './lifecycle/method';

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
function attributeLog(log: Violation[]): Attribution {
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

const MOST_SHOWN = 200;

function toLabel(source: string, answer: Attribution & { subgoals?: Subgoal[] }): Label {
  const { step, confidence, failureClass, taxonomy, feedback, subgoals } = answer;
  const findings = (answer.findings ?? []).filter(
    (one, at) => at < MOST_SHOWN || one.step === step,
  );
  const common = { origin: 'model', source, taxonomy, findings } as const;
  // The rules can miss an error, so finding none gives no verdict rather than "no failure".
  if (step === null) {
    const reason = findings.length
      ? 'Each error that was found was slight or was repaired.'
      : 'The rules found no error.';
    return { ...common, verdict: null, steps: [], reason };
  }
  return {
    ...common,
    verdict: 'decisive',
    steps: [step],
    failureClass,
    reason: feedback,
    confidence: confidenceLevel(confidence),
    ...(subgoals &&
      subgoals.length > 1 && { subgoals: subgoals.filter(({ met }) => !met).slice(0, MOST_SHOWN) }),
  };
}

/** The validation log of a run, and the label of each method that needs no model. */
export function ruleEvidence(run: BlindRun, set: ConstraintSet): RuleEvidence {
  const log = validationLog(run, set);
  return {
    log: log.slice(0, MOST_SHOWN),
    violations: log.length,
    lifecycle: toLabel('lifecycle', traceLifecycles(run, set)),
    constraints: toLabel('constraints', attributeLog(log)),
  };
}
