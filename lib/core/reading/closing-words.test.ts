import { expect, test } from 'vitest';
import { acts, call, numbered, returns, says } from '@/test/support/steps';
import { closingWords } from './closing-words';

test("the closing words are the agent's last, past its calls, its stop word and the user's reply", () => {
  const steps = numbered(
    says('assistant', 'Looking.'),
    says('assistant', 'It is 42.'),
    acts(call('submit', {})),
    returns('submit', 'ok'),
    says('checker', 'TERMINATE'),
    says('user', 'Thanks.'),
  );
  expect(closingWords(steps)).toEqual({ step: 2, text: 'It is 42.' });
});

test('a line that states the answer is taken out of the log around it', () => {
  const log = acts({ type: 'thought', text: 'No agent selected.\nFINAL ANSWER: but\nDONE' });
  expect(closingWords(numbered(says('a', 'Hm.'), log))).toEqual({
    step: 2,
    text: 'FINAL ANSWER: but',
  });
  const below = '**FINAL ANSWER:**\n\nSeven';
  expect(closingWords(numbered(says('a', below)))?.text).toBe(below);
});

test('a sub-agent does not speak for the run, and a silent agent has no closing words', () => {
  const steps = numbered(acts(call('delegate', {})), { ...says('helper', 'Found it.'), parent: 1 });
  expect(closingWords(steps)).toBeNull();
});
