import { eitherAccepts, inSameTurn } from '@/lib/core/agreement/leniency';
import { turnStarts } from '@/lib/core/reading/turns';
import type { StepAgreement } from '@/lib/core/release/summary';
import { allPairs } from '@/lib/core/stats/pairs';
import type { Statistic } from '@/lib/core/stats/statistic';
import type { Case } from '../corpus/cases';
import { shareOf } from './sample';

/** Over every pair of decisive reviews of one run. */
export function humanAgreement(cases: Case[], seed: number): StepAgreement {
  const pairs = cases.flatMap(({ run, reviews, group }) =>
    allPairs(reviews).map(([a, b]) => ({
      group,
      apart: Math.abs(a.step - b.step),
      sameTurn: inSameTurn(turnStarts(run.steps), a.step, b.step),
      accepted: eitherAccepts({ ...a, steps: [a.step] }, { ...b, steps: [b.step] }),
    })),
  );
  const share = (agrees: (pair: (typeof pairs)[number]) => boolean): Statistic =>
    shareOf(pairs, agrees, seed, 'no run has two decisive labels');
  return {
    exact: share((pair) => pair.apart === 0),
    within1: share((pair) => pair.apart <= 1),
    sameTurn: share((pair) => pair.sameTurn),
    withAlternatives: share((pair) => pair.accepted),
  };
}
