import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sameData } from '../json';
import { briefGrading, fullGrading } from './grading-view';
import { usageText } from './usage-text';

const failed = (expected: unknown, actual: unknown) => ({
  ...{ name: 'Check', passed: false, steps: [] },
  ...{ expected, actual },
});
const rows = (expected: unknown, actual: unknown) =>
  briefGrading([failed(expected, actual)]).items[0]!.fields.map((field) => [
    field.path,
    field.expected,
    field.actual,
  ]);

describe('expected beside actual', () => {
  it('gives the arguments that differ, and counts the others', () => {
    const book = (bags: number, amount: number) => ({
      name: 'book',
      arguments: { user: 'ana', pay: [{ amount: 250 }, { amount }], bags },
    });
    expect(rows(book(0, 5), book(1, 55))).toEqual([
      ['pay[1].amount', '5', '55'],
      ['bags', '0', '1'],
    ]);
    const grading = [failed(book(0, 5), book(1, 55))];
    expect(briefGrading(grading).items[0]!.omitted).toEqual({ differing: 0, equal: 2 });
    const all = fullGrading(grading).items[0]!.fields;
    expect(all.map(({ differs }) => differs)).toEqual([true, true, false, false]);
  });

  it.each([
    [
      'a missing call',
      { name: 'cancel', arguments: { id: 'A' } },
      undefined,
      ['', 'cancel(id: "A")', null],
    ],
    ['a missing item', ['a', 'b', 'c'], ['b', 'c'], ['[0]', 'a', null]],
    ['failing tests', undefined, { failing: ['a', 'b'] }, ['', null, 'failing: a\nb']],
    ['an extra item', ['b'], ['a', 'b'], ['[1]', null, 'a']],
    ['a number for a text', '1', 1, ['', '"1"', '1']],
    ['a stray space', 'a', 'a ', ['', '"a"', '"a "']],
    ['an empty text', 'a', '', ['', 'a', '""']],
    ['a field named like a method', {}, { constructor: null }, ['constructor', null, 'null']],
  ])('shows %s', (_, expected, actual, row) => {
    expect(rows(expected, actual)).toEqual([row]);
  });

  it('cuts long texts to where they part, and gives them whole on request', () => {
    const [expected, actual] = ['left', 'right'].map((end) => `${'same '.repeat(200)}${end}`);
    expect(rows(expected, actual)[0]!.map((text) => text!.slice(-5))).toEqual([
      '',
      ' left',
      'right',
    ]);
    expect(fullGrading([failed(expected, actual)]).items[0]!.fields[0]!.actual).toBe(actual);
  });

  it('finds a difference exactly when there is one', () => {
    const value = fc.jsonValue({ maxDepth: 3, stringUnit: fc.constantFrom('a', '1') });
    const pairs = fc.oneof(
      fc.tuple(value, value),
      value.map((one) => [one, structuredClone(one)]),
    );
    fc.assert(
      fc.property(pairs, ([expected, actual]) => {
        const { fields } = fullGrading([failed(expected, actual)]).items[0]!;
        expect(fields.some(({ differs }) => differs)).toBe(!sameData(expected, actual));
      }),
      { seed: 13, numRuns: 500 },
    );
  });
});

describe('grading in brief', () => {
  it('puts failed items first and only counts those that passed', () => {
    const grading = [true, null, false].map((passed) => ({ name: `${passed}`, passed, steps: [] }));
    expect(briefGrading(grading).items.map(({ name }) => name)).toEqual(['false', 'null']);
    expect(briefGrading(grading).counts).toEqual({ failed: 1, unknown: 1, passed: 1 });
    expect(fullGrading(grading).items.map(({ name }) => name)).toEqual(['false', 'null', 'true']);
  });

  it('does not grow with the grading', () => {
    const size = (count: number) => {
      const list = (text: string) => Array(count).fill(text.repeat(10 * count));
      const item = { ...failed(list('a'), list('b')), steps: Array(count).fill(1) };
      return JSON.stringify(briefGrading(Array(count).fill(item))).length;
    };
    expect(size(90)).toBe(size(30));
  });
});

it.each([
  [
    { seconds: 2.54, inputTokens: 1200, outputTokens: 0, cost: 0.00423 },
    '2.5 s · 1,200 in · 0 out · $0.0042',
  ],
  [{ seconds: 0.012, cost: 1.5 }, '12 ms · $1.50'],
  [{ seconds: 119.7 }, '2 min 0 s'],
  [{ startedAt: '2025-03-04T10:20:30Z' }, '10:20:30'],
])('words the usage %j', (usage, brief) => {
  expect(usageText(usage).brief).toBe(brief);
});
