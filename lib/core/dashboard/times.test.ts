import { expect, test } from 'vitest';
import { medianSeconds } from './times';

const upTo = (n: number) => Array.from({ length: n }, (_, at) => ({ seconds: n - at, count: 1 }));

test("the median's interval lies between the ranks of the sign test", () => {
  expect(medianSeconds(upTo(100))).toEqual({ value: 50.5, low: 40, high: 61, n: 100 });
  expect(medianSeconds(upTo(6))).toMatchObject({ low: 1, high: 6 });
  expect(medianSeconds(upTo(5))).toEqual({ value: 3, low: null, high: null, n: 5 });
});

test('a review with no time is not counted', () => {
  const untimed = { seconds: null, count: 9 };
  expect(medianSeconds([untimed, { seconds: 8, count: 2 }])).toMatchObject({ value: 8, n: 2 });
  expect(medianSeconds([untimed])).toMatchObject({ value: null, n: 0 });
});
