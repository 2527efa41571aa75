import type { Report } from '../report';
import { pValue, share, type ReportTable } from './cells';

export function comparisonsTable(report: Report): ReportTable {
  return {
    id: 'comparisons',
    title: 'Paired comparisons',
    description:
      "A's exact accuracy less B's on the same runs. The p values are corrected by Holm's " +
      'method over all pairs; the intervals are not.',
    keys: 2,
    columns: ['A', 'B', 'Difference', 'Only A', 'Only B', 'McNemar p', 'Bootstrap p'],
    rows: report.comparisons.map((pair) => [
      { text: pair.a },
      { text: pair.b },
      share(pair.difference),
      { count: pair.onlyA },
      { count: pair.onlyB },
      pValue(pair.mcnemarHolm),
      pValue(pair.bootstrapHolm),
    ]),
  };
}
