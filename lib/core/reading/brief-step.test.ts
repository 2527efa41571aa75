import { expect, it } from 'vitest';
import { acts, call, says } from '@/test/support/steps';
import { promptPart } from '../trace/text';
import { briefStep } from './brief-step';

it('gives what a step says and calls, and skips the prompt that the model was sent', () => {
  const step = acts(
    promptPart('system', 'You are an expert.'),
    { type: 'text', text: 'See [the timetable](https://example.test/a?b=1).' },
    call('open', { page: 'ferries' }),
    call('scroll', {}),
  );
  expect(briefStep(step)).toEqual([
    { part: 1, kind: 'words', text: 'See the timetable.' },
    { part: 2, kind: 'call', text: 'open(ferries); scroll()' },
  ]);
});

it('has a short line for any step', () => {
  expect(briefStep(acts())[0]?.text).toBe('Empty step');
  expect(briefStep(acts({ type: 'image', ref: 'a.png' }))[0]?.text).toBe('Screenshot');
  expect(briefStep(says('user', 'word '.repeat(9000)))[0]?.text.length).toBeLessThan(500);
});

it('gives the content of a page that an agent reports, and not its metadata', () => {
  const page = 'Its metadata:\n\n{\n  "tag": "x"\n}\n\nThe first boat of the day leaves at nine.';
  const step = says('surfer', `I searched.\n\nHere is a screenshot of it.\n${page}`);
  expect(briefStep(step)[0]?.text).toBe('I searched. The first boat of the day leaves at nine.');
});
