import { z } from 'zod';
import { groupBy } from '../group-by';
import { exactAgreement, meanOfPairs, shareOfPairs } from '../stats/pairs';
import { statisticSchema as figure } from '../stats/statistic';
import { ASPECTS, unitsOf } from './aspects';
import { byName } from './dimensions';
import type { Comparison, Glossary } from './records';
import { methodFor } from './summary';

export const reviewerRowSchema = z.object({
  key: z.string(),
  name: z.string(),
  /** Their step minus the other reviewer's: below 0 they mark earlier. */
  offset: figure,
  /** Where the two steps differ, how often theirs is the earlier. */
  earlier: figure,
  finalVerdict: figure,
  finalStep: figure,
  /** `finalStep` on ruled runs alone, where the final label is not simply their own. */
  ruledStep: figure,
});
export type ReviewerRow = z.infer<typeof reviewerRowSchema>;

/** The `reviewer` of a final label that stands in for a review. */
export const FINAL_LABEL = 'final';

/** Each reviewer's pairs, with that reviewer as A. */
export function pairsByReviewer(pairs: readonly Comparison[]): Map<string, Comparison[]> {
  const turned = pairs.flatMap((pair) => [pair, { run: pair.run, a: pair.b, b: pair.a }]);
  return groupBy(turned, ({ a }) => a.reviewer);
}

/** One reviewer's answers, once a run, each against the run's final label as B. */
export function againstFinal(own: readonly Comparison[]): Comparison[] {
  return own.flatMap(({ run, a }, at) => {
    if (!run.final || own[at - 1]?.run === run) return [];
    const { verdict, steps, failureClass, taxonomy } = run.final;
    const final = { verdict, steps, failureClass, taxonomy, alternatives: undefined };
    return [{ run, a, b: { ...a, ...final, reviewer: FINAL_LABEL } }];
  });
}

export function reviewerRows(pairs: readonly Comparison[], glossary: Glossary): ReviewerRow[] {
  const because = (whenEmpty: string) => ({ ...methodFor(pairs.length), whenEmpty });
  const rows = [...pairsByReviewer(pairs)].map(([key, own]) => {
    const steps = unitsOf(own, ASPECTS.step);
    const differing = steps.map((unit) => ({
      ...unit,
      pairs: unit.pairs.filter(([a, b]) => a !== b),
    }));
    const settled = againstFinal(own);
    const ruled = settled.filter(({ run }) => run.final?.ruled);
    return {
      key,
      name: glossary.reviewerName(key),
      offset: meanOfPairs(steps, (a, b) => a - b, because(ASPECTS.step.whenEmpty)),
      earlier: shareOfPairs(differing, (a, b) => a < b, because('no two decisive steps differ')),
      finalVerdict: exactAgreement(
        unitsOf(settled, ASPECTS.verdict),
        because('none of their runs has a final label'),
      ),
      finalStep: exactAgreement(
        unitsOf(settled, ASPECTS.step),
        because('no decisive review of theirs has a decisive final label'),
      ),
      ruledStep: exactAgreement(
        unitsOf(ruled, ASPECTS.step),
        because('no decisive review of theirs has a decisive ruling'),
      ),
    };
  });
  return rows.sort(byName);
}
