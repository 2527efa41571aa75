import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { csvLine, toCsv } from './csv';

test.each(['=1+1', '+1', '-2+3', '@SUM(A1)', '\t=1', '\r=1', '  =1', '＝1'])(
  'the text %j cannot become a formula',
  (text) => expect(parse(csvLine([text, 'x']))).toEqual([[`'${text}`, 'x']]),
);

test('negative numbers stay numbers and missing values are empty', () => {
  expect(csvLine([-0.5, null, undefined, true])).toBe('-0.5,,,true\r\n');
});

test('any text reads back as itself, apart from a protecting apostrophe', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a",;\r\n\t =-é') });
  fc.assert(
    fc.property(text, text, (a, b) => {
      const rows: string[][] = parse(toCsv([[a, b]]));
      expect(rows.map((row) => row.map((cell) => cell.replace(/^'/, '')))).toEqual([[a, b]]);
    }),
    { seed: 1 },
  );
});
