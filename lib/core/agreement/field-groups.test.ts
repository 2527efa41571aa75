import { expect, test } from 'vitest';
import { glossary, review, run } from '@/test/support/agreement-records';
import { breakDown } from './breakdown';
import { pairUp } from './cohorts';
import { fieldGroups, MOST_VALUES } from './field-groups';

test('rare values form one group, apart from values that look like its key', () => {
  const values = ['+', '+', '-', '-', ...Array.from({ length: MOST_VALUES }, (_, at) => `v${at}`)];
  const reviews = [review('a', [2]), review('b', [3])];
  const runs = values.map((_, key) => run(reviews, { key, turnStarts: key ? [1, 3] : [1, 2] }));
  const field = fieldGroups(values.map((value, id) => ({ id, values: [value] })));
  const rows = breakDown(pairUp(runs).blind, 'field', { ...glossary, field });
  expect(rows).toHaveLength(MOST_VALUES + 1);
  expect(rows.at(-1)).toMatchObject({ name: expect.stringMatching(/^Values other/), pairs: 2 });
  expect(rows.find(({ name }) => name === '+')).toMatchObject({
    pairs: 2,
    exact: { value: 0 },
    sameTurn: { value: 0.5 },
  });
});
