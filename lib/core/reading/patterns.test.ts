import { describe, expect, it } from 'vitest';
import { acts, call, numbered, returns, says, type Draft } from '@/test/support/steps';
import { findPatterns, readingOrder } from './patterns';

const patterns = (...drafts: Draft[]) => findPatterns(numbered(...drafts));
const loops = (...drafts: Draft[]) =>
  patterns(...drafts).loops.map(({ steps, identical }) => ({ steps, identical }));

describe('loops', () => {
  it('groups calls that differ only in spacing and key order', () => {
    const [first, second] = [call('search', '{"a":1,"b":2}'), call('search', '{ "b": 2, "a": 1 }')];
    expect(loops(acts(first), returns('search', '[]'), acts(second))).toEqual([
      { steps: [1, 3], identical: true },
    ]);
  });

  it('groups near-identical actions, and says that they differ', () => {
    const query = 'opening hours of the city library on public holidays in May';
    expect(
      loops(acts(call('search', { query })), acts(call('search', { query: `${query} 2024` }))),
    ).toEqual([{ steps: [1, 2], identical: false }]);
  });

  it('keeps apart one tool used on different things, and long ids that round alike', () => {
    const ids = ['"A1"', '"B2"', '12345678901234567890', '12345678901234567891'];
    expect(loops(...ids.map((id) => acts(call('get_order', `{"order_id": ${id}}`))))).toEqual([]);
  });

  it('keeps apart different actions on one long path', () => {
    const path = '/work/repo/src/main/java/org/shop/orders/service/impl/Refunds.java';
    expect(loops(...[10, 90].map((line) => acts(call('view', { path, line }))))).toEqual([]);
  });

  it('groups an action told in words, whatever the agent then saw', () => {
    const scroll = (seen: string) => says('browser', `I scrolled down one page.\n\n${seen}`);
    expect(
      loops(scroll('Prices'), says('user', 'Go on'), says('user', 'Go on'), scroll('Contact')),
    ).toEqual([{ steps: [1, 4], identical: false }]);
  });
});

describe('across steps', () => {
  it('points a repeated prompt at its first appearance', () => {
    const prompt = says('system', 'Follow the policy. '.repeat(30));
    expect(patterns(prompt, says('user', 'Hi'), prompt, says('user', 'Hi')).repeats).toEqual([
      { step: 3, part: 0, of: 1 },
    ]);
  });

  it('pairs the results of parallel calls by id, in any order', () => {
    const { results } = patterns(
      acts(call('get', { id: 'A' }, 'c1'), call('get', { id: 'B' }, 'c2')),
      returns('get', 'b', { callId: 'c2' }),
      returns('get', 'a', { callId: 'c1' }),
    );
    expect(results.map(({ step, call, summary }) => [step, call, summary])).toEqual([
      [2, 1, 'get(B)'],
      [3, 1, 'get(A)'],
    ]);
  });

  it('puts each result after its call within a step', () => {
    const results = ['c1', 'c2'].flatMap((callId) => returns('get', '', { callId }).parts);
    expect(readingOrder([call('get', {}, 'c1'), call('get', {}, 'c2'), ...results])).toEqual([
      0, 2, 1, 3,
    ]);
  });
});
