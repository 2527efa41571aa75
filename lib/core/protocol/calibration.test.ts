import { expect, it } from 'vitest';
import { describeTraining } from './calibration';

it.each([
  [0.28, 25, '7 matches'],
  [0.8, 4, '4 matches'],
  [0.5, 2, '1 match'],
])('says what a pass mark of %d takes among %d runs', (passMark, total, needed) => {
  const round = { answered: 0, correct: 0, total, passMark, standing: 'training' } as const;
  expect(describeTraining(round)).toContain(`which takes ${needed}.`);
});
