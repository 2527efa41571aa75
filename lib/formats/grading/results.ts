import type { Grading } from '@/lib/core/trace/grading';
import type { Outcome } from '@/lib/core/trace/run';
import type { RunDraft, RunFacts, StepDraft } from '../format';
import { closingText } from '../shared/transcript';
import { asBoolean, at, stated } from '../shared/values';

type Answered = Pick<RunDraft, 'steps' | 'outcome' | 'finalAnswer' | 'reference'>;

/** A run that a second source adds to. Its steps are needed only for a reported patch. */
export type KnownRun = RunFacts & { steps?: Pick<StepDraft, 'role' | 'parent'>[] };

export const PATCH = 'Patch';

export function passedOf(outcome: Outcome | undefined): boolean | null {
  return outcome === undefined || outcome === 'unknown' ? null : outcome === 'succeeded';
}

/** The main agent's last step, as a list for an item's `steps`. */
export function closingStep(steps: KnownRun['steps'] = []): number[] {
  const step = steps.findLastIndex(({ role, parent }) => role === 'agent' && !parent) + 1;
  return step ? [step] : [];
}

/** The answer beside the reference. Only the source's outcome says whether they agree. */
export function answerGrading(run: Answered, steps = closingStep(run.steps)): Grading {
  if (run.reference === undefined) return [];
  const actual = run.finalAnswer ?? closingText(run.steps);
  const explanation = actual === undefined ? 'The run ends without an answer.' : undefined;
  const passed = passedOf(run.outcome);
  return [{ name: 'Final answer', passed, expected: run.reference, actual, steps, explanation }];
}

/** The patch that was handed in, beside the gold one where the source has it. */
export function patchGrading({ finalAnswer, reference, outcome, steps }: Answered): Grading {
  if (finalAnswer === undefined && reference === undefined) return [];
  return [
    {
      name: PATCH,
      passed: passedOf(outcome),
      expected: reference,
      actual: finalAnswer,
      steps: closingStep(steps),
    },
  ];
}

/** A report judges a patch that it does not hold. `addedGrading` takes that from the run. */
export function reportedPatch(outcome: Outcome): Grading {
  return [{ name: PATCH, passed: passedOf(outcome), steps: [] }];
}

/** A run's grading with the checks that only a second source has, if it has any. */
export function addedGrading(known: KnownRun, given: RunFacts): Grading | undefined {
  const names = new Set(known.grading?.map(({ name }) => name));
  const added = (given.grading ?? []).flatMap((item) => {
    if (names.has(item.name)) return [];
    const isReported = item.name === PATCH && !given.task && !(item.expected ?? item.actual);
    if (!isReported) return [item];
    const [expected, actual] = [known.reference, known.finalAnswer ?? ''];
    if (!/^(diff |--- )/m.test(actual)) return [];
    return [{ ...item, ...stated({ expected }), actual, steps: closingStep(known.steps) }];
  });
  return added.length ? [...(known.grading ?? []), ...added] : undefined;
}

export const NO_PATCH: Grading = [{ name: 'Patch submitted', passed: false, steps: [] }];

const TEST_GROUPS = {
  FAIL_TO_PASS: 'Tests that the patch must fix',
  PASS_TO_PASS: 'Tests that must keep passing',
};

/** From a SWE-bench report on one instance, or OpenHands' summary of it. */
export function testGrading(report: unknown): Grading {
  const flag = (key: string) => asBoolean(at(report, key));
  if (flag('patch_exists') === false || flag('empty_generation')) return NO_PATCH;
  const tests = Object.entries(TEST_GROUPS).flatMap(([group, name]): Grading => {
    const [passing, failing] = ['success', 'failure'].map((key) =>
      at(report, `tests_status.${group}.${key}`),
    );
    if (!Array.isArray(passing) || !Array.isArray(failing)) return [];
    const count = passing.length + failing.length;
    if (!count) return [];
    const explanation = `${passing.length} of ${count} passed.`;
    const actual = failing.length ? { failing } : undefined;
    return [{ name, passed: !failing.length, actual, steps: [], explanation }];
  });
  // Some harnesses leave this flag false on a patch whose tests they went on to run.
  if (tests.length || flag('resolved')) return tests;
  if (flag('patch_successfully_applied') === false || flag('failed_apply_patch')) {
    return [{ name: 'Patch applies', passed: false, steps: [] }];
  }
  return flag('test_timeout') ? [{ name: 'Tests finish in time', passed: false, steps: [] }] : [];
}
