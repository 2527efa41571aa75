import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Part } from './step';
import { summariseStep } from './summary';

const summary = (...parts: Part[]): string => summariseStep({ parts });

describe('summariseStep', () => {
  it('prefers the action to the words around it', () => {
    const call: Part = { type: 'tool_call', name: 'get_order', arguments: '{"id":"W12","n":2}' };
    expect(summary({ type: 'text', text: 'Let me look.' }, call)).toBe('get_order(W12, 2)');
  });

  it('reads past a heading into the values of JSON', () => {
    const text = 'Ledger:\n{"done": {"reason": "Not yet.", "answer": false}}';
    expect(summary({ type: 'text', text })).toBe('Ledger: Not yet. false');
  });

  it('gives the cause of a traceback, without terminal codes', () => {
    const text = 'Traceback:\n  File "a.py"\n\u001b[31mKeyError: x\u001b[0m\n';
    expect(summary({ type: 'tool_result', text, isError: true })).toBe('KeyError: x');
    const unflagged = 'Traceback (most recent call last):\n  File "a.py"\nKeyError: y';
    expect(summary({ type: 'tool_result', text: unflagged })).toBe('KeyError: y');
  });

  it('skips what every script and output starts with, and the start of a long path', () => {
    const script = (text: string): Part => ({ type: 'tool_call', name: 'run', arguments: text });
    expect(summary(script('import time\n\nclick(3, 4)'))).toBe('run(click(3, 4))');
    expect(summary(script('{"cmd": "cd /app && cat /app/src/shop/cart.py"}'))).toBe(
      'run(cat …/shop/cart.py)',
    );
    expect(summary({ type: 'tool_result', text: 'OBSERVATION:\nhttps://a.test/b/c/d/e' })).toBe(
      'https://a.test/b/c/d/e',
    );
  });

  it("leaves out a harness's tags, and keeps a failing exit status", () => {
    const result = (code: number, output: string): string =>
      summary({
        type: 'tool_result',
        text: `<returncode>${code}</returncode>\n<output>\n${output}</output>`,
      });
    expect(result(0, 'a.py\n')).toBe('a.py');
    expect(result(0, '')).toBe('No output');
    expect(result(1, '')).toBe('Exit 1');
    expect(result(2, '<b>x</b>\n')).toBe('Exit 2 <b>x</b>');
  });

  it('names steps that hold no text', () => {
    expect(summary()).toBe('Empty step');
    expect(summary({ type: 'tool_result', text: '' })).toBe('No output');
    expect(summary({ type: 'image' })).toBe('Screenshot');
  });

  it('is one short, storable line for any text', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'binary', maxLength: 300, size: 'max' }), (text) => {
        const line = summary({ type: 'text', text });
        expect(line).toMatch(/^\P{Cc}{1,120}$/u);
        expect(line.isWellFormed()).toBe(true);
      }),
      { seed: 1 },
    );
  });
});
