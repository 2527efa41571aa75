import { describe, expect, it } from 'vitest';
import { onlyRun, outline } from '@/test/support/outline';
import { GOLD, responseItems, SAMPLES } from '@/test/fixtures/harnesses/samples';

const STEPS = [
  'user/user: Find the rate.',
  'agent/assistant: call rate',
  'tool/rate: rate gave 4%',
  'agent/assistant: (Check it.)',
  'agent/assistant: call web_search',
  'agent/assistant: It is 4%.',
];

describe('OpenAI Responses', () => {
  it('reads the calls in the input as well as the output', async () => {
    const run = await onlyRun(SAMPLES['openai-responses']);
    expect(outline(run)).toEqual(['system/system: Be brief.', ...STEPS]);
    expect(run).toMatchObject({
      taskId: 'rates-1',
      outcome: 'failed',
      model: 'model-a',
      reference: GOLD,
    });
  });

  it.each([
    ['a bare list of items', responseItems],
    ['a plain-text input', { input: 'Find the rate.', output: responseItems.slice(1) }],
  ])('reads %s', async (_shape, content) => {
    const run = await onlyRun({ 'run.json': content });
    expect([run.outcome, outline(run)]).toEqual(['unknown', STEPS]);
  });
});

describe('items that a proxy gave a role', () => {
  it('keep their calls and their reasoning', async () => {
    const items = [
      { role: 'user', content: 'Is it in stock?' },
      { type: 'reasoning', role: 'assistant', content: [{ type: 'output_text', text: 'Look.' }] },
      { type: 'function_call', role: 'assistant', call_id: 'c1', name: 'stock', arguments: '{}' },
    ];
    expect(outline(await onlyRun({ 'a.json': items })).slice(1)).toEqual([
      'agent/assistant: (Look.)',
      'agent/assistant: call stock',
    ]);
  });
});
