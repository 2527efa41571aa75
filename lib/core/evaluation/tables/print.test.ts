import { expect, test } from 'vitest';
import { proportion } from '../../stats/bootstrap';
import { share } from './cells';
import { latexFloats } from './print';

function floatsOf(rows: number, figures: number) {
  return latexFloats({
    id: 'big',
    title: 'Big',
    description: '',
    keys: 1,
    columns: ['Method', ...Array<string>(figures).fill('Exact')],
    rows: Array.from({ length: rows }, () => [
      { text: 'first-error-action' },
      ...Array.from({ length: figures }, () => share(proportion(11, 44))),
    ]),
  });
}

test('a table that is too wide and too long for a page continues, and loses no figure', () => {
  expect(floatsOf(8, 6)).toHaveLength(1);
  const floats = floatsOf(30, 9);
  expect(floats).toHaveLength(4);
  expect(floats.join().match(/25\.0\\%/g)).toHaveLength(270);
  expect(new Set(floats.join().match(/\\label\{.*/g)).size).toBe(4);
  for (const float of floats) expect(float).toContain('first-error-action');
});
