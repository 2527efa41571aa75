import { describe, expect, it } from 'vitest';
import type { OutlineRow } from './schemas';
import { countDescendants, neighbour, visibleSteps } from './visible-steps';

const rows: Partial<OutlineRow>[] = [
  {},
  { actor: 'helper', parent: 1, tools: ['grep'] },
  { actor: 'helper', parent: 2, error: true },
  { tools: ['grep'] },
];
const outline = new Map<number, OutlineRow>(
  rows.map((row, at) => [
    at + 1,
    {
      number: at + 1,
      actor: 'main',
      role: 'agent',
      error: false,
      summary: '',
      tools: [],
      size: 0,
      ...row,
    },
  ]),
);

describe('visibleSteps', () => {
  it('hides everything under a folded sub-agent', () => {
    expect(visibleSteps(4, outline, {}, new Set([1]))).toEqual([1, 4]);
    expect([...countDescendants(outline)]).toEqual([
      [1, 2],
      [2, 1],
    ]);
  });

  it('combines filters, and looks inside folded sub-agents', () => {
    expect(visibleSteps(4, outline, { actor: 'helper', tool: 'grep' }, new Set())).toEqual([2]);
    expect(visibleSteps(4, outline, { errors: true }, new Set([1]))).toEqual([3]);
  });

  it('finds the neighbours of a step that is not itself listed', () => {
    expect([neighbour([2, 9], 5, 1), neighbour([2, 9], 5, -1), neighbour([2, 9], 9, 1)]).toEqual([
      9,
      2,
      undefined,
    ]);
  });
});
