import type { Comparison, Report } from '../report';
import { coverage, pValue, share, type ReportCell, type ReportTable } from './cells';

const tests = (pair: Comparison): ReportCell[] => [
  share(pair.difference),
  { count: pair.onlyA },
  { count: pair.onlyB },
  pValue(pair.mcnemarHolm),
  pValue(pair.bootstrapHolm),
];

export function baselineTables(report: Report): ReportTable[] {
  if (!report.baseline) return [];
  const { name, comparisons, lengthTrends } = report.baseline;
  const corrected =
    "The p values are corrected by Holm's method over these rows only; the intervals are not.";
  return [
    {
      id: 'baseline',
      title: `Against ${name}`,
      description: `${coverage(report)} Each method's exact accuracy less that of ${name}. ${corrected}`,
      keys: 1,
      columns: ['Method', 'Difference', 'Only method', 'Only baseline', 'McNemar p', 'Bootstrap p'],
      rows: comparisons.map((pair) => [{ text: pair.a }, ...tests(pair)]),
    },
    {
      id: 'length-trend',
      title: `Does the margin over ${name} grow with length?`,
      description:
        `${coverage(report)} ` +
        'The percentage points that the margin in exact accuracy gains when a run has twice as ' +
        'many steps. Runs are compared only within one benchmark and agent, but long runs may ' +
        `differ in other ways too. ${corrected}`,
      keys: 1,
      columns: ['Method', 'Gain per doubling', 'p'],
      rows: lengthTrends.some(({ perDoubling }) => perDoubling.n > 0)
        ? lengthTrends.map(({ method, perDoubling, holm }) => [
            { text: method },
            share(perDoubling),
            holm === null ? { text: '-' } : pValue(holm),
          ])
        : [],
    },
  ];
}

export function comparisonsTable(report: Report): ReportTable {
  return {
    id: 'comparisons',
    title: 'Paired comparisons',
    description:
      `${coverage(report)} A's exact accuracy less B's. The p values are corrected by Holm's ` +
      'method over all pairs; the intervals are not.',
    keys: 2,
    columns: ['A', 'B', 'Difference', 'Only A', 'Only B', 'McNemar p', 'Bootstrap p'],
    rows: report.comparisons.map((pair) => [{ text: pair.a }, { text: pair.b }, ...tests(pair)]),
  };
}
