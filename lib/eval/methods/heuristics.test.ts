import { expect, test } from 'vitest';
import type { Part, Step } from '@/lib/core/trace/step';
import { textStep } from '@/test/support/scored-runs';
import { findMethod } from './registry';

const call = (callId: string): Partial<Step> => ({
  parts: [{ type: 'tool_call', name: 'run', callId, arguments: '{}' }],
});
const resultPart = (callId: string, isError: boolean): Part => ({
  type: 'tool_result',
  callId,
  text: '',
  isError,
});
const result = (callId: string, error: boolean): Partial<Step> => ({
  role: 'tool',
  error,
  parts: [resultPart(callId, error)],
});

/** The first and the last answer. In flight, each method must end on the same step. */
async function blamed(shapes: Partial<Step>[], suffix = '-action') {
  const steps = shapes.map((shape, at) => ({ ...textStep(at + 1), ...shape }));
  const answers = [];
  for (const name of ['first-error', 'last-error']) {
    const { locate, watch } = await findMethod(name + suffix).prepare({ seed: 0, training: [] });
    const { step } = await locate({ task: '', steps });
    expect((await steps.map(watch!({ task: '' })).at(-1)!).step).toBe(step);
    answers.push(step);
  }
  return answers;
}

test('the action methods name the call, and the others its result', async () => {
  const run = [call('a'), result('a', true), {}, call('b'), result('b', true), {}];
  expect(await blamed(run)).toEqual([1, 4]);
  expect(await blamed(run, '')).toEqual([2, 5]);
});

test('among parallel calls, the one that failed is named', async () => {
  const run = [
    call('a'),
    call('b'),
    call('c'),
    result('c', false),
    result('b', true),
    result('a', true),
  ];
  expect(await blamed(run)).toEqual([2, 1]);
});

test("with no call, the agent's latest step is named, whoever reports the error", async () => {
  const run: Partial<Step>[] = [
    {},
    { role: 'system' },
    { role: 'tool', error: true },
    {},
    { role: 'user', error: true },
  ];
  expect(await blamed(run)).toEqual([1, 4]);
});

test('a step is its own cause when it holds the call, or no agent has acted', async () => {
  const both = { error: true, parts: [...call('a').parts!, resultPart('a', true)] };
  expect(await blamed([{ role: 'tool', error: true }, {}, both])).toEqual([1, 3]);
  expect(await blamed([call('a'), result('a', false)])).toEqual([null, null]);
});

test('only the action methods see an error that the source did not flag', async () => {
  const notFound: Part = { type: 'tool_result', callId: 'a', text: 'HTTP/1.1 404 Not Found' };
  const run: Partial<Step>[] = [
    call('a'),
    call('b'),
    { role: 'tool', parts: [notFound] },
    { parts: [{ type: 'text', text: 'I opened the page.\nTitle: 403 Forbidden' }] },
  ];
  expect(await blamed(run)).toEqual([1, 4]);
  expect(await blamed(run, '')).toEqual([null, null]);
});
