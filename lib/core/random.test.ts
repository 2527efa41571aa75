import { expect, test } from 'vitest';
import { seededFill, seededRandom } from './random';

test('filling arrays gives the same sequence as drawing one number at a time', () => {
  const fill = seededFill('seed');
  const numbers = new Float64Array(6);
  fill(numbers, 2);
  fill(numbers.subarray(2), 4);
  expect([...numbers]).toEqual(Array.from({ length: 6 }, seededRandom('seed')));
});
