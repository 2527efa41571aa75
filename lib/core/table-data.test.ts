import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { undefinedStatistic } from './stats/statistic';
import { tableCsv } from './table-data';

test('a downloaded table has every part of a statistic, and no formula', () => {
  const csv = tableCsv({
    columns: ['Batch', 'Kappa'],
    rows: [
      [
        { text: '=1+1' },
        { statistic: { value: -0.25, low: -0.5, high: 0.1, n: 9 }, style: 'decimal' },
      ],
      [{ text: 'Pilot' }, { statistic: undefinedStatistic('no pairs'), style: 'decimal' }],
    ],
  });
  expect(parse(csv)).toEqual([
    ['Batch', 'Kappa', 'Kappa: 95% low', 'Kappa: 95% high', 'Kappa: n', 'Kappa: why undefined'],
    ["'=1+1", '-0.25', '-0.5', '0.1', '9', ''],
    ['Pilot', '', '', '', '0', 'no pairs'],
  ]);
});
