import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { acts, call, numbered, returns, says, type Draft } from '@/test/support/steps';
import { alignRuns, sketchStep } from './align-runs';

const align = (run: Draft[], other: Draft[]) =>
  alignRuns(numbered(...run).map(sketchStep), numbered(...other).map(sketchStep));

describe('alignRuns', () => {
  const lookUp = [acts(call('get_user', { id: 7 })), returns('get_user', '{}')];

  it('parts at the first call that differs, not at the first wording', () => {
    const { rows, partsAt } = align(
      [says('assistant', 'Hello!'), ...lookUp, acts(call('book', { seat: '1A' }))],
      [
        says('assistant', 'Hi.'),
        says('user', 'Go on'),
        ...lookUp,
        acts(call('book', { seat: '9C' })),
      ],
    );
    expect(rows.map(({ run, other, same }) => [run?.number, other?.number, same])).toEqual([
      [1, 1, false],
      [undefined, 2, false],
      [2, 3, true],
      [3, 4, true],
      [4, 5, false],
    ]);
    expect(partsAt).toBe(4);
  });

  it('parts at a call that only the success makes', () => {
    expect(align(lookUp, [...lookUp, acts(call('refund', {}))]).partsAt).toBe(2);
  });

  it("falls back on the agent's words when the calls are the same", () => {
    expect(
      align([...lookUp, says('assistant', '4')], [...lookUp, says('assistant', '5')]).partsAt,
    ).toBe(2);
    expect(align(lookUp, lookUp).partsAt).toBeNull();
  });

  it('lists every step of both runs once, in order', () => {
    const run = fc.array(
      fc.constantFrom(...lookUp, says('user', 'a'), says('user', 'b'), acts(call('get_user', {}))),
    );
    fc.assert(
      fc.property(run, run, (left, right) => {
        const { rows } = align(left, right);
        expect(rows.flatMap((row) => row.run?.number ?? [])).toEqual(left.map((_, at) => at + 1));
        expect(rows.flatMap((row) => row.other?.number ?? [])).toEqual(
          right.map((_, at) => at + 1),
        );
      }),
      { seed: 1 },
    );
  });
});
