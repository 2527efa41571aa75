import { describe, expect, it } from 'vitest';
import { onlyRun, outline } from '@/test/support/outline';
import { anthropicRequest, SAMPLES } from '@/test/fixtures/harnesses/samples';

describe('Anthropic messages', () => {
  it("gives a result in a user message to its tool, with the source's error flag", async () => {
    const run = await onlyRun(SAMPLES.anthropic);
    expect(outline(run)).toEqual([
      'system/system: Be brief.',
      'user/user: What is on the screen?',
      'agent/assistant: (Look.) | call snap',
      'tool/snap!: snap gave Screen locked | [image]',
      'agent/assistant: Nothing.',
    ]);
    expect(run).toMatchObject({
      model: 'model-a',
      tools: [{ name: 'snap' }],
      finalAnswer: 'Nothing.',
    });
  });

  it('reads a bare list of messages', async () => {
    const run = await onlyRun({ 'messages.json': anthropicRequest.messages });
    expect(outline(run)).toEqual(outline(await onlyRun(SAMPLES.anthropic)).slice(1));
  });

  it('adds the reply of a logged exchange', async () => {
    const { messages } = anthropicRequest;
    const request = { ...anthropicRequest, messages: messages.slice(0, -1) };
    const run = await onlyRun({ 'request.json': { request, response: messages.at(-1) } });
    expect(run).toEqual(await onlyRun(SAMPLES.anthropic));
  });
});
