import type { Breakdowns, MethodReport, Report, Slice } from '@/lib/core/evaluation/report';
import { groupBy } from '@/lib/core/group-by';
import { undefinedStatistic } from '@/lib/core/stats/statistic';
import { LENGTH_BANDS, lengthBand } from '@/lib/core/trace/length';
import type { Case } from '../corpus/cases';
import { byField, NOT_GIVEN, type Grouping } from '../corpus/fields';
import type { Corpus } from '../corpus/load';
import { distance, isInTurn, type Scorable } from './accuracy';
import { humanAgreement } from './people';
import { decided, shareOf, type Answered } from './sample';

const DISPUTES_LEFT_OUT = 'the release lacks the reviews of the runs that are still unsettled';

/** Without the disputed runs, a figure on annotators' own labels would flatter them. */
function withheld({ name, exact }: Slice): Slice {
  const none = undefinedStatistic(DISPUTES_LEFT_OUT, exact.n);
  return { name, exact: none, sameTurn: none, within1: none };
}

/** The largest group first, and the runs that lack the field last. */
function groupsOf<T>(items: T[], name: (item: T) => string): [string, T[]][] {
  const size = ([key, members]: [string, T[]]) => (key === NOT_GIVEN ? 0 : members.length);
  return [...groupBy(items, name)].sort((a, b) => size(b) - size(a) || (a[0] < b[0] ? -1 : 1));
}

type GroupMeasures = {
  method(answers: Answered[]): Breakdowns & Pick<MethodReport, 'byClass' | 'byAnnotator'>;
  people(): Report['humanAgreement'];
};

/** Measures methods and people on the same groups of the scored runs. Refuses an unknown field. */
export function groupMeasures(
  scored: Case[],
  { projectAgreement }: Pick<Corpus, 'projectAgreement'>,
  { seed, by = [] }: { seed: number; by?: string[] },
): GroupMeasures {
  const fields = by.map((field) => [field, byField(scored, field)] as const);
  const ofReviews = (slice: Slice) => (projectAgreement ? withheld(slice) : slice);

  function breakdowns<T extends Case>(items: T[], slice: (group: [string, T[]]) => Slice) {
    const split = (grouping: Grouping) => groupsOf(items, grouping).map(slice);
    const bands = groupBy(items, ({ run }) => lengthBand(run.steps.length));
    return {
      byLength: LENGTH_BANDS.map((band) => slice([band, bands.get(band) ?? []])),
      byBenchmark: split(({ run }) => run.benchmark || NOT_GIVEN),
      byModel: split(({ run }) => run.model || NOT_GIVEN),
      byField: Object.fromEntries(fields.map(([field, grouping]) => [field, split(grouping)])),
    } satisfies Breakdowns;
  }

  const accuracyOf = ([name, items]: [string, Scorable[]]): Slice => ({
    name,
    exact: shareOf(items, (item) => distance(item) === 0, seed),
    sameTurn: shareOf(items, isInTurn, seed),
    within1: shareOf(items, (item) => distance(item) <= 1, seed),
  });

  function method(all: Answered[]) {
    const items = decided(all);
    const classed = items.filter((item) => item.truth.label.failureClass);
    const reviews = all.flatMap((item) => item.reviews.map((truth) => ({ ...item, truth })));
    return {
      ...breakdowns(items, accuracyOf),
      byClass: groupsOf(classed, (item) => item.className ?? '').map(accuracyOf),
      byAnnotator: groupsOf(reviews, ({ truth }) => truth.annotator)
        .map(accuracyOf)
        .map(ofReviews),
    };
  }

  function people() {
    const paired = scored.filter(({ reviews }) => reviews.length > 1);
    return {
      ...(projectAgreement ?? humanAgreement(paired, seed)),
      ...breakdowns(paired, ([name, cases]) => {
        const { exact, sameTurn, within1 } = humanAgreement(cases, seed);
        return ofReviews({ name, exact, sameTurn, within1 });
      }),
    };
  }

  return { method, people };
}
