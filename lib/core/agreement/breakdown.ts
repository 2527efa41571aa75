import { z } from 'zod';
import { nominalAlpha, quickNominalAlpha } from '../stats/alpha';
import { agreementWithin, exactAgreement } from '../stats/pairs';
import { statisticSchema as figure } from '../stats/statistic';
import { ASPECTS, unitsOf } from './aspects';
import { groupPairs, type Dimension } from './dimensions';
import type { Comparison, Glossary } from './records';
import { LARGE_SAMPLE, lenientShares, methodFor } from './summary';

export const breakdownRowSchema = z.object({
  key: z.string(),
  name: z.string(),
  pairs: z.number(),
  exact: figure,
  sameTurn: figure,
  within3: figure,
  alpha: figure,
  verdict: figure,
  class: figure,
});
export type BreakdownRow = z.infer<typeof breakdownRowSchema>;

export function breakDown(
  all: readonly Comparison[],
  by: Dimension,
  glossary: Glossary,
): BreakdownRow[] {
  const method = methodFor(all.length);
  const alpha = all.length > LARGE_SAMPLE ? quickNominalAlpha : nominalAlpha;
  return groupPairs(all, by, glossary).map(({ key, name, pairs }) => {
    const steps = unitsOf(pairs, ASPECTS.step);
    const options = { ...method, whenEmpty: ASPECTS.step.whenEmpty };
    return {
      key,
      name,
      pairs: pairs.length,
      exact: exactAgreement(steps, options),
      sameTurn: lenientShares(pairs, method)('sameTurn'),
      within3: agreementWithin(steps, 3, options),
      alpha: alpha(steps, options),
      verdict: exactAgreement(unitsOf(pairs, ASPECTS.verdict), method),
      class: exactAgreement(unitsOf(pairs, ASPECTS.class, glossary.taxonomies), {
        ...method,
        whenEmpty: ASPECTS.class.whenEmpty,
      }),
    };
  });
}
