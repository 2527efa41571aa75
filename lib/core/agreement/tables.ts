// Agreement by group as a table, from which the terminal, the files and the page draw theirs.
import type { ReportCell, ReportTable } from '../evaluation/tables';
import type { NamedStyle } from '../stats/statistic';
import type { BreakdownRow } from './breakdown';
import type { Selection } from './selection';

type Figure = Exclude<keyof BreakdownRow, 'key' | 'name' | 'pairs'>;

/** The columns after a group's name and size, each with the pairs that are behind it. */
export const BREAKDOWN_COLUMNS: {
  name: string;
  figure: Figure;
  style?: NamedStyle;
  pairs: Partial<Selection>;
}[] = [
  { name: 'Same step', figure: 'exact', pairs: { aspect: 'step' } },
  { name: 'Same turn', figure: 'sameTurn', pairs: { aspect: 'step', lenient: 'sameTurn' } },
  { name: 'Within 3 steps', figure: 'within3', pairs: { aspect: 'step', within: 3 } },
  { name: 'Alpha on step', figure: 'alpha', style: 'decimal', pairs: { aspect: 'step' } },
  { name: 'Same verdict', figure: 'verdict', pairs: { aspect: 'verdict' } },
  { name: 'Same class', figure: 'class', pairs: { aspect: 'class' } },
];

export function breakdownTable(heading: string, rows: BreakdownRow[], note = ''): ReportTable {
  const subject = heading.toLowerCase();
  return {
    id: `agreement-${subject.replace(/[^a-z0-9]+/g, '-')}`,
    title: `Agreement by ${subject}`,
    description: `Figures on steps count the pairs with two decisive verdicts. ${note}`.trim(),
    keys: 1,
    columns: [heading, 'Pairs', ...BREAKDOWN_COLUMNS.map(({ name }) => name)],
    rows: rows.map((row): ReportCell[] => [
      { text: row.name },
      { count: row.pairs },
      ...BREAKDOWN_COLUMNS.map(({ figure, style = 'percent' }) => ({
        statistic: row[figure],
        style,
      })),
    ]),
  };
}
