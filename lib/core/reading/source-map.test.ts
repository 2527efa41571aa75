import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { numbered, returns } from '@/test/support/steps';
import { partText } from '../trace/text';
import { countPoints, slicePoints } from './code-points';
import { cutStep, PAGE_LENGTH, pageOf } from './pages';
import { align, decode, withoutTerminalCodes } from './source-map';

const anyText = fc.string({ unit: 'binary' });

describe('source maps', () => {
  it('decodes any JSON string, each character pointing at its own spelling', () => {
    fc.assert(
      fc.property(anyText, (value) => {
        const source = JSON.stringify(value);
        const { text, starts, ends } = decode(source, 1, source.length - 1, true);
        expect(text).toBe(value);
        expect(starts.map((start, at) => JSON.parse(`"${source.slice(start, ends[at])}"`))).toEqual(
          value.split(''),
        );
      }),
      { seed: 1 },
    );
  });

  it('never places shown text inside a terminal code', () => {
    const source = '\u001b[31m31\u001b[0m failed';
    const [{ starts }] = align(
      withoutTerminalCodes(decode(source, 0, source.length, false)),
      0,
      '31 f',
    );
    expect(starts).toEqual([5, 6, 11, 12]);
  });

  it('steps over the marks that Markdown drops', () => {
    const source = '> one\n> two';
    const [{ starts }, cursor] = align(decode(source, 2, source.length, false), 0, 'one\ntwo');
    expect([starts, cursor]).toEqual([[2, 3, 4, 5, 8, 9, 10], 9]);
  });
});

describe('code points and pages', () => {
  it('counts and slices as an array of code points does', () => {
    fc.assert(
      fc.property(anyText, fc.nat(12), fc.nat(12), (text, start, end) => {
        expect(countPoints(text)).toBe([...text].length);
        expect(slicePoints(text, start, end)).toBe([...text].slice(start, end).join(''));
      }),
      { seed: 1 },
    );
  });

  it('cuts a huge part to its first page, and the pages add up to the whole', () => {
    const text = 'a😀'.repeat(PAGE_LENGTH + 1);
    const cut = cutStep(numbered(returns('cat', text))[0]!);
    expect(cut.lengths).toEqual({ 0: 2 * PAGE_LENGTH + 2 });
    expect(partText(cut.parts[0]!) + pageOf(text, 1) + pageOf(text, 2)).toBe(text);
  });
});
