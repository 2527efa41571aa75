import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Repeats } from './repeats';

it('keeps every new line, and replaces only lines that an earlier step shows', () => {
  const text = fc.array(fc.constantFrom(...[...'abcde'].map((letter) => letter.repeat(90)), ''), {
    maxLength: 20,
  });
  fc.assert(
    fc.property(text, text, (earlier, later) => {
      const repeats = new Repeats();
      repeats.remember(earlier.join('\n'), 4);
      const rest = later.join('\n').split('\n');
      for (const line of repeats.fold(later.join('\n')).split('\n')) {
        const count = /^\[(\d+) lines as in step 4\]$/.exec(line)?.[1];
        if (count) expect(earlier.join('\n')).toContain(rest.splice(0, Number(count)).join('\n'));
        else expect(line).toBe(rest.shift());
      }
      expect(rest).toEqual([]);
    }),
    { seed: 1 },
  );
});
