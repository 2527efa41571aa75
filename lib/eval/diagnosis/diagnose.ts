import type { ConstraintSet } from '@/lib/core/constraints/language';
import type { Diagnosis } from '@/lib/core/api/diagnosis';
import type { Subgoal } from '@/lib/core/labels/answer';
import type { Label } from '@/lib/core/labels/label';
import type { Attribution, BlindRun } from '../method';
import { validationLog } from './checker';
import { attributeLog } from './constraints-method';
import { traceLifecycles } from './lifecycle/method';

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
    confidence: confidence >= 0.8 ? 'high' : confidence >= 0.5 ? 'medium' : 'low',
    ...(subgoals &&
      subgoals.length > 1 && { subgoals: subgoals.filter(({ met }) => !met).slice(0, MOST_SHOWN) }),
  };
}

/** The validation log of a run, and the label of each method that needs no model. */
export function diagnose(run: BlindRun, set: ConstraintSet): Diagnosis {
  const log = validationLog(run, set);
  return {
    log: log.slice(0, MOST_SHOWN),
    violations: log.length,
    lifecycle: toLabel('lifecycle', traceLifecycles(run, set)),
    constraints: toLabel('constraints', attributeLog(log)),
  };
}
