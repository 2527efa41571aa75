import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { usageSchema } from '@/lib/core/trace/step';
import { jsonLines } from '@/test/support/load-files';
import { onlyRun } from '@/test/support/outline';
import { firstClick } from './pointer';
import { tokensOf, usageOf } from './usage';

const time = (second: number) => `2026-01-05T10:00:0${second}.000Z`;
const usageIn = async (records: unknown[]) =>
  (await onlyRun({ 'log.jsonl': jsonLines(records) })).steps.map((step) => step.usage);

describe('usage', () => {
  it('is valid whatever the source holds', () => {
    const value = fc.oneof(
      fc.jsonValue(),
      fc.double(),
      fc.date().map((date) => date.toJSON()),
    );
    const given = fc.record({ startedAt: value, seconds: value, inputTokens: value, cost: value });
    fc.assert(
      fc.property(given, (raw) => usageSchema.optional().safeParse(usageOf(raw)).success),
      { seed: 2026, numRuns: 300 },
    );
  });

  it.each([
    { prompt_tokens: 100, completion_tokens: 5, cache_read_input_tokens: 90 },
    { input_tokens: 10, output_tokens: 5, cache_read_input_tokens: 90 },
    { input_tokens: 100, output_tokens: 5, input_tokens_cache_read: 90, total_tokens: 105 },
  ])('counts cached tokens once in %j', (usage) => {
    expect(tokensOf(usage)).toEqual({ inputTokens: 100, outputTokens: 5 });
  });

  it('counts a Claude Code turn once, over all its lines', async () => {
    const line = (second: number, message: object) => ({
      uuid: `u${second}`,
      parentUuid: null,
      timestamp: time(second),
      message,
    });
    const reply = (tokens: number) => ({
      id: 'm',
      role: 'assistant',
      content: 'Hello.',
      usage: { input_tokens: 50, output_tokens: tokens },
    });
    expect(
      await usageIn([
        line(0, { role: 'user', content: 'Hi.' }),
        line(2, reply(1)),
        line(3, reply(8)),
      ]),
    ).toEqual([
      { startedAt: time(0) },
      { startedAt: time(0), seconds: 3, inputTokens: 50, outputTokens: 8 },
    ]);
  });

  it('ignores a count that Codex sends again', async () => {
    const usage = { input_tokens: 50, output_tokens: 8 };
    const info = { total_token_usage: usage, last_token_usage: usage };
    const count = { type: 'event_msg', payload: { type: 'token_count', info } };
    const reply = { type: 'response_item', payload: { role: 'assistant', content: 'Hello.' } };
    expect(await usageIn([reply, count, reply, count])).toEqual([
      { inputTokens: 50, outputTokens: 8 },
      undefined,
    ]);
  });

  it("counts OpenHands' parallel calls once, and its running cost by difference", async () => {
    const action = (id: string, cost: number) => ({
      source: 'agent',
      action: 'run',
      args: {},
      tool_call_metadata: { model_response: { id, usage: { prompt_tokens: 50 } } },
      llm_metrics: { accumulated_cost: cost },
    });
    expect(await usageIn([action('a', 0.1), action('a', 0.1), action('b', 0.3)])).toEqual([
      { inputTokens: 50, cost: 0.1 },
      undefined,
      { inputTokens: 50, cost: 0.2 },
    ]);
  });

  it('counts a model call once when two spans record it', async () => {
    const span = (id: string, attributes: object, parent?: string) => ({
      name: 'chat',
      context: { trace_id: 'aa', span_id: id },
      parent_id: parent,
      start_time: time(1),
      end_time: time(3),
      attributes: { 'openinference.span.kind': 'LLM', 'output.value': 'Hello.', ...attributes },
    });
    const tokens = { 'llm.token_count.prompt': 50 };
    expect(
      await usageIn([span('01', { ...tokens, 'llm.cost.total': 0.5 }), span('02', tokens, '01')]),
    ).toEqual([{ startedAt: time(1), seconds: 2, inputTokens: 50, cost: 0.5 }]);
  });
});

describe('clicks', () => {
  it.each([
    ['pyautogui.click(10, 20)\npyautogui.click(1, 2)', true],
    ['# pyautogui.click(1, 2)\npyautogui.doubleClick(y=20, x=10)', true],
    ["pyautogui.moveTo(10, 20, duration=1); pyautogui.click(button='left')", true],
    [{ name: 'computer', input: { action: 'left_click', coordinate: [10, 20] } }, true],
    [{ action_type: 'CLICK', parameters: { x: 10, y: 20 } }, true],
    ['pyautogui.moveTo(10, 20); pyautogui.click(left, top)', false],
    ['pyautogui.click(0.5, 0.25)', false],
    ['pyautogui.moveTo(10, 20)', false],
  ])('%j', (action, isFound) => {
    expect(firstClick(action)).toEqual(isFound ? { x: 10, y: 20 } : undefined);
  });

  it('are on the screenshot of the step before', async () => {
    const line = (step: number) => ({
      step_num: step,
      instruction: 'Open it.',
      action: `pyautogui.click(${step}, 20)`,
      screenshot_file: `${step}.png`,
    });
    const run = await onlyRun({ 'traj.jsonl': jsonLines([line(1), line(2)]) });
    expect(run.steps.map((step) => step.pointer)).toEqual([
      { x: 1, y: 20 },
      { x: 2, y: 20, imageStep: 1 },
    ]);
  });
});
