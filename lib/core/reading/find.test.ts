import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { acts, call, numbered, returns, says, type Draft } from '@/test/support/steps';
import { partText } from '../trace/text';
import { findInStep, HIT_LIMIT, requiredText, searchPattern } from './find';
import type { FindMode, FindResult } from './schemas';

function find(query: string, mode: FindMode, ...drafts: Draft[]): FindResult {
  const found: FindResult = { hits: [], total: 0, steps: [] };
  for (const step of numbered(...drafts)) findInStep(found, step, searchPattern(query, mode), mode);
  return found;
}

const holds = (text: string, query: string, mode: FindMode): boolean =>
  find(query, mode, says('user', text)).total > 0;

describe('finding text', () => {
  it('gives offsets in code points, in any case', () => {
    const { hits } = find('Refund', 'text', says('user', '😀😀 refund, 😀 REFUND'));
    expect(hits.map(({ start, end }) => [start, end])).toEqual([
      [3, 9],
      [13, 19],
    ]);
  });

  it('takes the query as text, never as a pattern', () => {
    expect(holds('axb', 'a.b', 'text')).toBe(false);
    expect(holds('f(a[0]) + $1', '(a[0]) + $', 'text')).toBe(true);
  });

  it('finds what a JSON string shows, however it is escaped', () => {
    expect(
      holds(String.raw`{"a": "say \"caf\u00e9\"\nin C:\\tmp"}`, 'say "Café" in C:\\tmp', 'text'),
    ).toBe(true);
  });

  it("finds a call by its tool's name", () => {
    expect(
      find('cancel', 'text', says('user', 'Hello'), acts(call('cancel_order', {}))).steps,
    ).toEqual([2]);
  });

  it('counts the hits that it does not list', () => {
    const found = find('a', 'text', says('user', 'a '.repeat(HIT_LIMIT)), says('user', 'a'));
    expect([found.hits.length, found.total, found.steps]).toEqual([
      HIT_LIMIT,
      HIT_LIMIT + 1,
      [1, 2],
    ]);
  });

  it('finds any text that is there, at offsets that hold it, and never sifts it out', () => {
    const text = fc.string({ unit: 'grapheme', maxLength: 12 });
    fc.assert(
      fc.property(
        text,
        text.filter((query) => query.trim() !== ''),
        (before, query) => {
          const step = says('user', before + query);
          const [hit] = find(query, 'text', step).hits;
          expect([...partText(step.parts[0]!)].slice(hit!.start, hit!.end).join('')).toBe(
            hit!.match,
          );
          expect(JSON.stringify(step.parts)).toContain(requiredText(query, 'text'));
        },
      ),
      { seed: 1 },
    );
  });
});

describe('tracing a value', () => {
  it('lists its first appearance and each later use, with who produced it', () => {
    const { hits } = find(
      'W123',
      'value',
      says('user', 'Order W1234, please.'),
      returns('list_orders', '["W123", "W123"]'),
      acts(call('cancel', { id: 'W123' })),
    );
    expect(hits.map(({ step, producer }) => [step, producer])).toEqual([
      [2, 'tool'],
      [3, 'agent'],
    ]);
  });

  it.each([
    ['$1,250.50 due', '1250.5', true],
    ['{"total": 1250.0}', '1,250', true],
    ['[7,42]', '42', true],
    [String.raw`"ids:\n42"`, '42', true],
    ['It costs 42.', '42', true],
    ['1420', '42', false],
    ['42.5', '42', false],
    ['3.42', '42', false],
    ['42,000', '42', false],
    ['$1,250', '250', false],
  ])('in %s finds %s: %s', (text, value, expected) => {
    expect(holds(text, value, 'value')).toBe(expected);
  });
});
