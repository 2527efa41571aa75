import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { acts, call, numbered, returns, says, type Draft } from '@/test/support/steps';
import { turnOf, turnStarts } from './turns';

const thinks = (actor: string): Draft => ({ ...acts({ type: 'thought', text: 'Hm.' }), actor });
const calls = acts(call('search', {}));
const result = returns('search', 'Found.');
const clicks = acts(call('click', {}), { type: 'image', ref: 'after.png' });
const [user, system] = [says('user', 'Go.'), says('system', 'Be good.')];
const talks = (actor = 'assistant') => says(actor, 'Well.');

describe('turns', () => {
  it.each<[string, Draft[][]]>([
    [
      'the prompts, then each call with its result',
      [[system, user], [calls, result], [calls, result], [talks()]],
    ],
    ["an agent's words with the user's answer", [[user], [talks(), user], [talks(), user]]],
    [
      'thought, words and call that are logged apart',
      [[thinks('assistant'), talks(), calls, result], [talks()]],
    ],
    [
      'calls made together',
      [
        [calls, calls, calls, result, result, result],
        [calls, result],
      ],
    ],
    ['calls whose results were not logged', [[calls], [calls], [calls, result]]],
    ['actions that hold their own screenshot', [[clicks], [clicks], [clicks]]],
    ['peers who talk', [[talks('a')], [talks('b'), result], [talks('a')], [talks('a')]]],
    [
      'peers who each think first',
      [
        [thinks('a'), talks('a')],
        [thinks('b'), talks('b')],
      ],
    ],
    [
      'a coordinator with the reply of each helper',
      [
        [user],
        [thinks('a'), talks('a'), thinks('a'), talks('b')],
        [thinks('a'), talks('a'), talks('c')],
        [talks('a')],
      ],
    ],
    [
      'a sub-agent, which makes its own decisions',
      [
        [calls, user],
        [{ ...calls, actor: 'b' }, result],
        [talks('b'), result],
      ],
    ],
  ])('groups %s', (_, turns) => {
    const expected = turns.map((_turn, index) => turns.slice(0, index).flat().length + 1);
    expect(turnStarts(numbered(...turns.flat()))).toEqual(expected);
  });

  it('does not make one turn of an agent that is never answered', () => {
    const steps = numbered(...Array.from({ length: 40 }, () => thinks('a')));
    expect(turnStarts(steps)).toEqual([1, 17, 33]);
  });

  const kinds = [
    user,
    system,
    calls,
    result,
    clicks,
    acts(),
    ...['assistant', 'b', 'c'].flatMap((actor) => [thinks(actor), talks(actor)]),
  ];
  const runs = fc.array(fc.constantFrom(...kinds), { maxLength: 60, size: 'max' });
  const holds = (check: (drafts: Draft[]) => void) =>
    fc.assert(fc.property(runs, check), { seed: 13, numRuns: 200 });

  it('puts every step in exactly one turn', () => {
    holds((drafts) => {
      const starts = turnStarts(numbered(...drafts));
      expect(starts).toEqual([...new Set(starts)].sort((a, b) => a - b));
      expect(starts[0]).toBe(drafts.length ? 1 : undefined);
      for (let step = 1; step <= drafts.length; step++) {
        expect(turnOf(starts, step)).toBe(starts.filter((start) => start <= step).length);
      }
    });
  });

  it('keeps a result with what came before it, and starts a turn when an agent goes on', () => {
    holds((drafts) => {
      const starts = turnStarts(numbered(...drafts));
      for (const [index, { role }] of drafts.entries()) {
        if (index === 0 || (role === 'agent' && drafts[index - 1]?.role === 'agent')) continue;
        expect(starts.includes(index + 1)).toBe(role === 'agent');
      }
    });
  });

  it('does not depend on what agents are called or what they say', () => {
    holds((drafts) => {
      const renamed = drafts.map((draft) => ({
        ...draft,
        actor: `other ${draft.actor}`,
        parts: draft.parts.map((part) => ('text' in part ? { ...part, text: 'Else.' } : part)),
      }));
      expect(turnStarts(numbered(...renamed))).toEqual(turnStarts(numbered(...drafts)));
    });
  });
});
