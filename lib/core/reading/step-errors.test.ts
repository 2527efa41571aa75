import { describe, expect, it } from 'vitest';
import { acts, call, hugeOutput, returns, says } from '@/test/support/steps';
import { promptPart } from '../trace/text';
import { showsError } from './step-errors';

const TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 3';

describe('a step that holds an error', () => {
  it.each([
    TRACEBACK,
    'TypeError: x is not a function\n    at main (/app/index.js:3:9)',
    'panic: index out of range\n\ngoroutine 1 [running]:',
    'Address: file:///a.pdf\nTitle: Error 404\n',
    'HTTP/1.1 503 Service Unavailable',
    '<html>\n<title>403 Forbidden</title>\n# 403 Forbidden',
    'The script ran, then exited with Unix exit code: 2\nIts output was:',
    'done\n[Command finished with exit code 127]',
    '<returncode>2</returncode>',
    '<returncode>1</returncode>\n<output>\ncat: no such file\n</output>',
    'Error. Could not open the archive.',
  ])('is found in a result, and in the words of an agent that wraps a tool: %s', (text) => {
    expect(showsError(returns('run', text))).toBe(true);
    expect(showsError(says('browser', text))).toBe(true);
  });

  it.each([
    'bash: pytset: command not found',
    '\u001b[31mValueError: bad date\u001b[0m',
    '{"output": "", "exit_code": 1}',
    '{"error": "No such order"}',
    'main.c:4:2: error: expected a name',
  ])('is found in a result: %s', (text) => {
    expect(showsError(returns('run', text))).toBe(true);
  });

  it('is found at the end of a huge output, in relayed output, and by its flag', () => {
    expect(showsError(returns('run', hugeOutput(500_000, TRACEBACK)))).toBe(true);
    expect(showsError(says('user', `Observation: ${TRACEBACK}`))).toBe(true);
    expect(showsError(returns('run', 'No', { isError: true }))).toBe(true);
  });
});

it.each([
  '<returncode>1</returncode>\n<output>\n</output>',
  'Exit code 1',
  '[Command finished with exit code 1]',
])('a search that matched nothing is no error, even when flagged: %s', (text) => {
  expect(showsError({ ...returns('run', text, { isError: true }), error: true })).toBe(false);
  expect(showsError(says('user', text))).toBe(false);
});

describe('a step that only talks of errors', () => {
  it.each([
    'The last page gave a 404 Not Found error, so I will search again.',
    'The script exited with code 1 because the file is missing.',
    `It printed this:\n\`\`\`\n${TRACEBACK}\n\`\`\`\nI will fix the key.`,
    'ValueError: this is raised for a bad date.',
  ])('is not one when an agent says: %s', (text) => {
    expect(showsError(says('planner', text))).toBe(false);
  });

  it.each([
    'Rule 404. Character Evidence\n500 Main Street\n404\nReport a map error',
    '  12\t    raise ValueError("bad date")\n  13\texcept KeyError: pass',
    '>>> f(-1)\nTraceback (most recent call last):\n    ...\n    ValueError: negative',
    'The script ran, then exited with Unix exit code: 0',
    '{"error": null, "exit_code": 0}',
  ])('is not one when a tool returns: %s', (text) => {
    expect(showsError(returns('run', text))).toBe(false);
  });

  it('is not one in a task, a prompt, a thought or a call', () => {
    const steps = [
      says('user', `Fix this:\n${TRACEBACK}`),
      says('system', TRACEBACK),
      acts(promptPart('user', TRACEBACK), { type: 'thought', text: TRACEBACK }),
      acts(call('write', TRACEBACK)),
    ];
    expect(steps.filter(showsError)).toEqual([]);
  });
});
