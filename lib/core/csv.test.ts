import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toCsv } from './csv';

test.each(['=1+1', '+1', '-2+3', '@SUM(A1)', '\t=1', '\r=1', '  =1', '＝1'])(
  'the text %j cannot become a formula',
  (text) => expect(parse(toCsv([[text, 'x']]))).toEqual([[`'${text}`, 'x']]),
);

test('negative numbers stay numbers and missing values are empty', () => {
  expect(toCsv([[-0.5, null, undefined, true, false]])).toBe('-0.5,,,true,false\r\n');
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

test('only a cell that some reader would split is quoted', () => {
  expect(toCsv([['a b', '', 'a;b', 'a\tb', 'a\nb', 'a"b']])).toBe(
    'a b,,"a;b","a\tb","a\nb","a""b"\r\n',
  );
});
