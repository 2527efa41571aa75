import { expect, test } from 'vitest';
import { expectSoundMeasure, units } from '@/test/support/units';
import { intervalAlpha } from './alpha';
import { alphaPosition } from './alpha-position';
import { unitOf } from './unit';

test('the first step is 0, the last is 1, and a run of one step is left out', () => {
  const sample = [
    { ...unitOf([1, 2]), stepCount: 5 },
    { ...unitOf([11, 6]), stepCount: 11 },
    { ...unitOf([1, 1]), stepCount: 1 },
  ];
  expect(alphaPosition(sample)).toEqual(intervalAlpha(units([0, 0.25], [1, 0.5])));
});

test('it is a number or a reason, in any order', () => expectSoundMeasure(alphaPosition));
