import { expect, test } from 'vitest';
import { proportion } from '../../stats/bootstrap';
import { share } from './cells';
import { latexFile, latexFloats } from './print';

function tableOf(rows: number, figures: number) {
  return {
    id: 'big',
    title: 'Big',
    description: '',
    keys: 1,
    columns: ['Method', ...Array<string>(figures).fill('Exact')],
    rows: Array.from({ length: rows }, () => [
      { text: 'first-error-action' },
      ...Array.from({ length: figures }, () => share(proportion(11, 44))),
    ]),
  };
}

test('a table that is too wide and too long for a page continues, and loses no figure', () => {
  expect(latexFloats(tableOf(8, 6))).toHaveLength(1);
  const floats = latexFloats(tableOf(30, 9));
  expect(floats).toHaveLength(4);
  expect(floats.join().match(/25\.0\\%/g)).toHaveLength(270);
  expect(new Set(floats.join().match(/\\label\{.*/g)).size).toBe(4);
  for (const float of floats) expect(float).toContain('first-error-action');
});

test('a file of many floats lets LaTeX place them in turn, and a note stays a comment', () => {
  const file = latexFile([tableOf(22 * 40, 1)], ['one\n\\two']);
  expect(file.split('\\clearpage').map((part) => part.match(/\\caption/g)?.length)).toEqual([
    16, 16, 8,
  ]);
  expect(file).toContain('\n% one \\two\n');
});
