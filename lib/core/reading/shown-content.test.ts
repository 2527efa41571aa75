import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { acts, call, numbered, returns, says } from '@/test/support/steps';
import { summariseStep } from '../trace/summary';
import { promptPart, readable } from '../trace/text';
import { closingAction, closingWords } from './closing-words';
import { skippedStretch } from './folding';
import { findPatterns } from './patterns';
import { errorLine } from './step-errors';
import { taskGist } from './task-gist';

const MENU = 'Home\n\nPeople\n\n[ _\ue040_ Rooms ](/rooms)\n\nSettings\n\nHelp\n\n';
const RESULT = 'The first ferry of the day leaves the north pier at nine.';

describe('pages', () => {
  it('fold away metadata and menus, and keep the action and the content', () => {
    const metadata = `Its metadata:\n\n{\n  "token": "${'Ab1'.repeat(40)}",\n  "about": "${RESULT}"\n}`;
    const text = `I searched.\n\nHere is a screenshot of it.\n${metadata}\n\n${MENU}Ferries\n${RESULT}`;
    const { from, to } = skippedStretch(text)!;
    expect([text.slice(0, from), text.slice(to)]).toEqual([
      'I searched.\n\nHere is a screenshot of it.\n',
      `Ferries\n${RESULT}`,
    ]);
  });

  it('skip nothing of a text that is no page, or of a page that opens with its content', () => {
    expect(skippedStretch(MENU + RESULT)).toBeUndefined();
    expect(skippedStretch(`URL: https://a.test/\n${RESULT}\n${MENU}`)).toBeUndefined();
  });

  it('are summarised by what the page before did not hold', () => {
    const page = (path: string, more = '') =>
      returns('browser', `URL: https://chat.test${path}\n${MENU}${more}`);
    const steps = numbered(
      page('/a'),
      page('/a', 'Hi Bo'),
      page('/a', 'Hi Bo'),
      page('/b', 'Empty'),
    );
    expect(findPatterns(steps).pages.map(({ summary }) => summary)).toEqual([
      '/a Home · People · Rooms · Settings · Help',
      'Hi Bo',
      'Nothing new since step 2',
      '/b Empty',
    ]);
    expect(summariseStep(page('/a', RESULT))).toBe(`/a Help · ${RESULT}`);
  });
});

it('a fold keeps the line that names the cause of a traceback', () => {
  const text = 'Saw this.\nTraceback (most recent call last):\n  File "a.py"\nKeyError: 3\nBye';
  const { from, to } = errorLine('agent', { type: 'text', text })!;
  expect(text.slice(from, to)).toBe('KeyError: 3');
  expect(errorLine('user', { type: 'text', text })).toBeUndefined();
});

it.each([
  ['You must answer well.\nHere is the task:\nCount the boats.', 'Count the boats.'],
  ['You get a repository.\n<issue>\nSorting fails\n</issue>\nWrite a patch.', 'Sorting fails'],
  ['Complete the following task: book a room', 'book a room'],
  ['Sorting fails\n## Problem\nIt is slow.', 'Sorting fails\n## Problem\nIt is slow.'],
  ['You are Ana. You want a refund.', 'You are Ana. You want a refund.'],
  ['Task:', 'Task:'],
])('the gist of the task %j is %j', (task, gist) => {
  expect(taskGist(task)).toBe(gist);
});

describe('a quote', () => {
  it.each([
    ['\u001b[31mFailed\u001b[0m twice', 'Failed twice'],
    [String.raw`\u001b[1m4\u00b0C \ud83d\ude00 \"cold\"\nnext`, '4°C 😀 "cold"\nnext'],
    [String.raw`"name": "Zo\u00eb"`, '"name": "Zoë"'],
    [String.raw`print("a\n")`, String.raw`print("a\n")`],
    [String.raw`C:\new\table`, String.raw`C:\new\table`],
  ])('%j reads as %j', (quote, shown) => {
    expect(readable(quote)).toBe(shown);
  });

  it('from a JSON string reads as that string', () => {
    const text = fc.string({ unit: fc.constantFrom(...'au0n"\\/\n\té😀') });
    fc.assert(
      fc.property(text, (value) => readable(JSON.stringify(value).slice(1, -1)) === value),
      { seed: 1 },
    );
  });
});

describe('the end of a run', () => {
  const [promise, works] = [says('assistant', 'I will look.'), acts(call('look', { at: 2 }))];

  it('has no last words once the agent has worked on, or acted on a reply', () => {
    expect(closingWords(numbered(promise, works, returns('look', ''), works))).toBeNull();
    expect(closingWords(numbered(promise, says('user', 'Do.'), works))).toBeNull();
  });

  it('has a last action, unless the agent spoke after it', () => {
    expect(closingAction(numbered(promise, works))).toEqual({ step: 2, text: 'look({"at":2})' });
    expect(closingAction(numbered(works, promise))).toBeNull();
  });

  it('takes neither a prompt nor a page for the agent’s words', () => {
    expect(closingWords(numbered(acts(promptPart('user', 'FINAL ANSWER: [yours]'))))).toBeNull();
    const browses = says('surfer', 'I clicked.\n\nHere is a screenshot of it.\nMenu');
    expect(closingWords(numbered(browses))?.text).toBe('I clicked.');
  });
});
