import fc from 'fast-check';
import { expect, it } from 'vitest';
import { holdsQuotes } from './code-points';

it('holds quotes exactly when each is the code points at its offsets, in any order', () => {
  const offset = fc.integer({ min: 0, max: 14 });
  const places = fc.array(
    fc.record({ start: offset, end: fc.option(offset, { nil: undefined }) }),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(fc.array(fc.constantFrom('a', 'é', '📦')), places, fc.nat(), (points, at, pick) => {
      const text = points.join('');
      const quotes = at.map((one) => ({
        ...one,
        quote: points.slice(one.start, one.end).join(''),
      }));
      expect(holdsQuotes(text, quotes)).toBe(true);
      quotes[pick % quotes.length]!.quote += 'a';
      expect(holdsQuotes(text, quotes)).toBe(false);
    }),
    { seed: 1, numRuns: 300 },
  );
});
