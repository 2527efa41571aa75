import fc from 'fast-check';
import type { Glossary, ReviewRecord, RunRecord } from '@/lib/core/agreement/records';

export const glossary: Glossary = { taxonomies: [], reviewerName: (key) => key.toUpperCase() };

/** One step is decisive, several are compound, and none is "no failure". */
export function review(
  reviewer: string,
  steps: number[],
  more: Partial<ReviewRecord> = {},
): ReviewRecord {
  return {
    reviewer,
    steps,
    verdict: (['no_failure', 'decisive'] as const)[steps.length] ?? 'compound',
    origin: 'person',
    kind: 'standard',
    assisted: false,
    guidelineVersion: 1,
    submittedAt: 0,
    ...more,
  };
}

export function run(reviews: ReviewRecord[], more: Partial<RunRecord> = {}): RunRecord {
  return {
    key: 0,
    stepCount: 10,
    batch: null,
    purpose: 'corpus',
    final: null,
    reviews,
    ...more,
  };
}

const optional = <T>(values: fc.Arbitrary<T>) => fc.option(values, { nil: undefined });
const step = fc.integer({ min: 1, max: 5 });

const reviewArbitrary = fc
  .record({
    reviewer: fc.constantFrom('a', 'b', 'c', 'd'),
    steps: fc.oneof(
      step.map((only) => [only]),
      fc.uniqueArray(step, { maxLength: 3 }),
    ),
    failureClass: optional(fc.constantFrom('planning', 'grader')),
    alternatives: optional(fc.uniqueArray(step, { maxLength: 2 })),
    processQuality: optional(step),
    criticalNodes: optional(
      fc.array(fc.record({ step, kind: fc.constant('recovery' as const), sound: fc.boolean() }), {
        maxLength: 2,
      }),
    ),
    guidelineVersion: fc.integer({ min: 1, max: 2 }),
    submittedAt: fc.integer({ min: 0, max: 1e9 }),
  })
  .map(({ reviewer, steps, ...more }) =>
    review(reviewer, steps, { ...more, origin: reviewer === 'd' ? 'imported' : 'person' }),
  );

export const runsArbitrary = fc.array(
  fc
    .record({
      reviews: fc.uniqueArray(reviewArbitrary, { selector: (one) => one.reviewer }),
      stepCount: fc.integer({ min: 5, max: 60 }),
      turnStarts: fc.subarray([2, 3, 4, 5]).map((later) => [1, ...later]),
      batch: fc.constantFrom(null, 'Pilot', '-'),
      final: fc.option(
        fc.record({
          verdict: fc.constant('decisive' as const),
          steps: fc.tuple(step),
          ruled: fc.boolean(),
        }),
      ),
    })
    .map(({ reviews, ...more }) => run(reviews, more)),
  { maxLength: 8 },
);
