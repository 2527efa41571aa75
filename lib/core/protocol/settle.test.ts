import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Answer } from '../labels/answer';
import { DEFAULT_POLICY } from './policy';
import { settle, type Opinion, type RunFacts, type SettleRules } from './settle';

const at = (step: number, more = {}): Answer => ({
  verdict: 'decisive',
  steps: [step],
  findings: [],
  ...more,
});
const compound: Answer = { verdict: 'compound', steps: [2, 5], findings: [] };
const noFailure: Answer = { verdict: 'no_failure', steps: [], findings: [] };

function opinion(answer: Answer, index = 0, assisted = false): Opinion {
  return { reviewerKey: `r${index}`, origin: 'person', source: 'p', assisted, answer };
}

function settled(
  answers: Answer[],
  rules: Partial<SettleRules> = {},
  facts: Partial<RunFacts> = {},
) {
  const reviews = answers.map((answer, index) => opinion(answer, index));
  const none = {
    extraPending: 0,
    leases: 0,
    ruling: null,
    referral: null,
    excluded: false,
    withheld: false,
  };
  return settle(
    { id: 'run', reviewsWanted: 2, reviews, ...none, ...facts },
    { ...DEFAULT_POLICY, taxonomies: [], ...rules },
  );
}

describe('a run that lacks reviews', () => {
  it('is open, with a place for each review that nobody holds', () => {
    expect(settled([at(3)], {}, { reviewsWanted: 3, leases: 1 })).toMatchObject({
      state: 'open',
      openSlots: 1,
    });
  });

  it('stands the same whatever has been answered so far', () => {
    expect(settled([compound])).toEqual(settled([at(9)]));
  });
});

describe('a run with all its reviews', () => {
  it.each([
    ['steps', [at(3), at(4)], ['step']],
    ['verdicts', [at(3), noFailure], ['verdict']],
    [
      'classes',
      [at(3, { failureClass: 'planning' }), at(3, { failureClass: 'grader' })],
      ['class'],
    ],
    ['nothing but being compound', [compound, compound], ['compound']],
  ])('is disputed over %s', (_, answers, disputeReasons) => {
    expect(settled(answers)).toMatchObject({ state: 'disputed', disputeReasons, finalLabel: null });
  });

  it('is disputed when its only review is compound', () => {
    expect(settled([compound], {}, { reviewsWanted: 1 }).state).toBe('disputed');
  });

  it('needs all steps within the tolerance of each other', () => {
    expect(settled([at(3), at(4)], { tolerance: 1 }).state).toBe('agreed');
    expect(settled([at(3), at(4), at(5)], { tolerance: 1 }).state).toBe('disputed');
  });

  it('compares classes of two taxonomies through their mapping', () => {
    const imported = at(3, { taxonomy: 'agentrx', failureClass: 'invalid-invocation' });
    expect(settled([imported, at(3, { failureClass: 'tool-format' })]).state).toBe('agreed');
    expect(settled([imported, at(3, { failureClass: 'planning' })]).state).toBe('disputed');
  });

  it('disputes quality and critical nodes only where the policy asks', () => {
    const node = (sound: boolean) => [{ step: 2, kind: 'irreversible', sound }];
    const answers = [
      at(3, { processQuality: 1, criticalNodes: node(true) }),
      at(3, { processQuality: 4, criticalNodes: node(false) }),
    ];
    expect(settled(answers).state).toBe('agreed');
    expect(
      settled(answers, { disputeProcessQuality: true, disputeCriticalNodes: true }).disputeReasons,
    ).toEqual(['process_quality', 'critical_node']);
  });

  it('gets the same state in any order of reviews', () => {
    const answer = fc.oneof(
      fc
        .record({
          step: fc.integer({ min: 1, max: 4 }),
          failureClass: fc.constantFrom(undefined, 'planning', 'grader'),
        })
        .map(({ step, failureClass }) => at(step, { failureClass })),
      fc.constantFrom(compound, noFailure),
    );
    fc.assert(
      fc.property(
        fc.array(answer, { minLength: 2, maxLength: 5 }),
        fc.nat(3),
        (answers, tolerance) => {
          const [forward, backward] = [answers, answers.toReversed()].map((each) =>
            settled(each, { tolerance }),
          );
          expect(backward!.disputeReasons).toEqual(forward!.disputeReasons);
          expect(backward!.finalLabel?.steps).toEqual(forward!.finalLabel?.steps);
          expect(forward!.finalLabel === null).toBe(forward!.state === 'disputed');
        },
      ),
      { seed: 1 },
    );
  });
});

describe('the final label', () => {
  it("takes the earliest step's text, the first submitted on a tie, and everyone's findings", () => {
    const answers = [
      at(4, { shouldHave: 'late', findings: [{ step: 1 }] }),
      at(3, { shouldHave: 'first' }),
      at(3, { shouldHave: 'second', findings: [{ step: 2 }] }),
    ];
    expect(settled(answers, { tolerance: 1 }).finalLabel).toMatchObject({
      steps: [3],
      shouldHave: 'first',
      findings: [
        { step: 1, credit: 'r0' },
        { step: 2, credit: 'r2' },
      ],
    });
  });

  it('keeps a class that only one review gave', () => {
    expect(settled([at(3), at(3, { failureClass: 'grader' })]).finalLabel?.failureClass).toBe(
      'grader',
    );
  });

  it('is the ruling where there is one', () => {
    expect(settled([at(3), at(3)], {}, { ruling: opinion(at(7)) })).toMatchObject({
      state: 'ruled',
      finalLabel: { steps: [7] },
    });
  });

  it('is marked assisted only when every review was', () => {
    const label = (second: boolean) =>
      settled([], {}, { reviews: [opinion(at(3), 0, true), opinion(at(3), 1, second)] }).finalLabel;
    expect(label(true)?.assisted).toBe(true);
    expect(label(false)?.assisted).toBeUndefined();
  });

  it('is withheld from an excluded run and from one drawn for a spot check', () => {
    expect(settled([at(3), at(3)], {}, { excluded: true }).finalLabel).toBeNull();
    expect(settled([at(3), at(3)], { spotCheck: 1 }).disputeReasons).toEqual(['spot_check']);
  });
});
