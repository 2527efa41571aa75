import { describe, expect, it } from 'vitest';
import { classKey, classNames } from '../agreement/class-keys';
import { describeCorpus } from '../dashboard/corpus';
import { valueName } from '../run-table/fields';
import { className, countedClass, countedClassName } from './compare-classes';

const own = [
  {
    id: 'team',
    name: 'Team',
    classes: [
      { id: 'slip', name: 'Slip', description: '', mapsTo: 'factuality' },
      { id: 'odd', name: 'Oddity', description: '' },
    ],
  },
  {
    id: 'default',
    name: 'Faultline',
    classes: [{ id: 'planning', name: 'Bad plan', description: '' }],
  },
];

describe('a class', () => {
  it.each([
    ['agentrx', 'invalid-invocation', 'Tool format', 'Tool format (Invalid invocation)'],
    ['agentrx', 'inconclusive', 'Inconclusive', 'Inconclusive'],
    ['trail', 'goal-deviation', 'Bad plan', 'Bad plan (Goal deviation)'],
    ['team', 'slip', 'Factuality', 'Factuality (Slip)'],
    ['team', 'odd', 'Oddity', 'Oddity'],
    [undefined, 'planning', 'Bad plan', 'Bad plan'],
    ['spreadsheet', 'too slow', 'too slow', 'too slow'],
  ])('has one name everywhere: %s, %s', (taxonomy, failureClass, counted, onLabel) => {
    const answer = { taxonomy, failureClass };
    const id = countedClass(answer, own)!;
    const cell = {
      benchmark: null,
      model: null,
      verdict: 'decisive' as const,
      failureClass: id,
      bin: 0,
      count: 1,
    };
    expect(countedClassName(id, own)).toBe(counted);
    expect(valueName('class', id, own)).toBe(counted);
    expect(describeCorpus([cell], {}, own).chosen.classes[0]!.name).toBe(counted);
    expect(className(answer, own)).toBe(onLabel);
    expect([...classNames([classKey(answer)!], own).values()]).toEqual([onLabel]);
  });
});
