import { describe, expect, it } from 'vitest';
import { agentRxLabel, chatRun, tauRun } from '@/test/support/chat-runs';
import { loadFiles } from '@/test/support/load-files';
import { onlyRun, transcript } from '@/test/support/outline';

describe('loading', () => {
  it('reads every list of a wrapper', async () => {
    const run = await onlyRun({ 'all.json': { runs: [tauRun(2)], labels: [agentRxLabel(2, 3)] } });
    expect(run.labels).toMatchObject([{ steps: [3] }]);
  });

  it("prefers a run's own report to another experiment's", async () => {
    const { runs } = await loadFiles({
      'first/results.json': { resolved: [], no_generation: ['shop__cart-1'] },
      'second/results.json': { resolved: ['shop__cart-1'], no_generation: [] },
      'second/trajs/run.json': chatRun('shop__cart-1'),
    });
    expect(runs).toMatchObject([{ outcome: 'succeeded' }]);
  });

  it('keeps every digit of a long number', async () => {
    const call =
      '{"type":"tool_use","name":"delete","input":{"id":1234567890123456789,"x":0.1234567890123456}}';
    const messages = `[{"role":"assistant","content":[${call}]}]`;
    for (const held of [messages, JSON.stringify(messages)]) {
      const run = await onlyRun({ 'a.json': `{"id":9007199254740993,"messages":${held}}` });
      expect(run.sourceId).toBe('9007199254740993');
      expect(transcript(run)[0]).toContain('{"id":"1234567890123456789","x":0.1234567890123456}');
    }
  });

  it.each([
    ['source', { source: 'x'.repeat(501) }],
    ["label's source", { labels: [{ source: 'x'.repeat(501) }] }],
    ["label's annotator", { labels: [{ annotator: 'x'.repeat(501) }] }],
  ])('refuses a %s past the limit on names', async (field, fields) => {
    const steps = [{ actor: 'user', parts: [{ type: 'text', text: 'Hello.' }] }];
    const { rejected } = await loadFiles({ 'a.json': { steps, ...fields } });
    expect(rejected).toMatchObject([{ message: `The ${field} is longer than 500 characters.` }]);
  });
});
