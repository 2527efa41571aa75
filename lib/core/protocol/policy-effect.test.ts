import { expect, it } from 'vitest';
import { describeEffect, tallyChanges } from './policy-effect';

it('does not promise that the runs which a lead may review stay open', () => {
  const effect = { ...tallyChanges([]), hiddenRuns: 43, kept: 0, holdsLabels: true };
  expect(describeEffect(effect).join()).toMatch(
    /review now: 43 runs. Any or all of them may close/,
  );
  expect(describeEffect(effect, true).join()).toMatch(
    /before the change: 43 runs.*may have closed/,
  );
});
