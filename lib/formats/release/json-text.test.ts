import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { jsonLine } from './folder';
import { bytesOf, jsonChunks, jsonLineChunks } from './json-text';

describe('JSON in chunks', () => {
  it('is the text that JSON.stringify gives', () => {
    const field = fc.oneof(fc.jsonValue({ stringUnit: 'binary' }), fc.constant(undefined));
    const value = fc.oneof(
      fc.dictionary(fc.string(), fc.oneof(field, fc.array(field))),
      fc.array(field),
    );
    fc.assert(
      fc.property(value, fc.constantFrom('', '  '), (data, gap) => {
        expect([...jsonChunks(data, gap)].join('')).toBe(JSON.stringify(data, null, gap));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('never holds a long run as one string', () => {
    const run = { id: 'a', steps: Array(2000).fill({ text: '😀\u2028é'.repeat(100) }) };
    const chunks = [...jsonLineChunks(run)];
    expect(Math.max(...chunks.map(({ length }) => length))).toBeLessThan(200_000);
    expect(bytesOf(chunks).equals(Buffer.from(jsonLine(run)))).toBe(true);
  });
});
