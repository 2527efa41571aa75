import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { acts, numbered, returns, says } from '@/test/support/steps';
import { foldLimit } from './folding';
import { isSafeToParse, splitForms } from './forms';
import { findEdit, jsonRows, keyOf, openRows } from './json-rows';

const forms = (text: string, spoken = true) =>
  splitForms(text, spoken).map(({ form, from, to }) => [form, text.slice(from, to)]);

describe('splitForms', () => {
  it('finds JSON on lines of its own among prose', () => {
    expect(forms('Ledger:\n{"a": "}"}\n\n**Done**')).toEqual([
      ['prose', 'Ledger:'],
      ['json', '{"a": "}"}'],
      ['markdown', '**Done**'],
    ]);
  });

  it('leaves fenced JSON to Markdown, and malformed JSON as it was written', () => {
    expect(forms('```json\n{"a": 1}\n```')).toEqual([['markdown', '```json\n{"a": 1}\n```']]);
    expect(forms('{"a": 1,}', false)).toEqual([['terminal', '{"a": 1,}']]);
  });

  it("never reads a tool's output as Markdown, but knows a diff", () => {
    const diff = '--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b';
    expect(forms(`# applied\n${diff}`, false)).toEqual([
      ['terminal', '# applied'],
      ['diff', diff],
    ]);
  });

  it('loses nothing but the space between forms', () => {
    const piece = fc.constantFrom(
      '{"a":1}',
      '[1',
      ']',
      '\n',
      '\r\n',
      ' ',
      '```',
      'text',
      '@@ -1 +1',
      '"',
    );
    fc.assert(
      fc.property(fc.array(piece), fc.boolean(), (pieces, spoken) => {
        const text = pieces.join('');
        const kept = forms(text, spoken).map(([, stretch]) => stretch);
        expect(kept.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
      }),
      { seed: 1, numRuns: 400 },
    );
  });

  it('keeps text that would overwhelm a parser away from it', () => {
    expect(isSafeToParse(`${'>'.repeat(5000)} deep`)).toBe(false);
    expect(isSafeToParse('- a *list*')).toBe(true);
    expect(forms('['.repeat(5000) + ']'.repeat(5000), false)[0]?.[0]).toBe('terminal');
  });
});

describe('JSON rows', () => {
  const text = JSON.stringify({
    short: [1, 2],
    long: { note: 'x'.repeat(200), id: 1 },
    last: true,
  });

  it('keeps a short container on one row and opens a long one', () => {
    expect(jsonRows(text).map((row) => [keyOf(row), row.depth])).toEqual([
      ['short', 0],
      ['long', 0],
      ['note', 1],
      ['id', 1],
      ['last', 0],
    ]);
  });

  it('hides the members of a closed branch', () => {
    const rows = jsonRows(text);
    expect(openRows(rows, new Set([rows[1]!.value.offset])).map(keyOf)).toEqual([
      'short',
      'long',
      'last',
    ]);
  });

  it('knows a file edit', () => {
    expect(findEdit(jsonRows('{"old_str": "a", "new_str": "b"}'))?.after.value.value).toBe('b');
    expect(findEdit(jsonRows('{"new_str": "b"}'))).toBeUndefined();
  });
});

describe('foldLimit', () => {
  it("never folds an error, and folds a system prompt before an agent's words", () => {
    const drafts = [
      returns('bash', '', { isError: true }),
      acts({ type: 'text', text: '' }),
      says('system', ''),
    ];
    const [error, agent, system] = numbered(...drafts).map((step) =>
      foldLimit(step, step.parts[0]!),
    );
    expect(error).toBe(Infinity);
    expect(system).toBeLessThan(agent!);
  });
});
