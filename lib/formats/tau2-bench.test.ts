import { describe, expect, it } from 'vitest';
import { onlyRun, outline } from '@/test/support/outline';
import { GOLD, SAMPLES } from '@/test/fixtures/harnesses/samples';

describe('tau2-bench', () => {
  it("opens with the policy and pairs the user's own calls with their results", async () => {
    const run = await onlyRun(SAMPLES['tau2-bench']);
    expect(outline(run)).toEqual([
      'system/system: Be brief.',
      'agent/assistant: Restart the phone.',
      'user/user: call restart',
      'tool/restart!: restart gave Battery is flat',
    ]);
    expect(run).toMatchObject({
      task: 'Reason for call: No signal.',
      taskId: 'tau2-bench/telecom/2',
      trial: '0',
      outcome: 'failed',
      reference: expect.stringContaining(GOLD),
    });
  });

  it('reads simulations that are saved in files of their own', async () => {
    const { simulations, ...results } = SAMPLES['tau2-bench']['results.json'];
    const run = await onlyRun({ 'results.json': results, 'simulations/1.json': simulations[0] });
    expect(run).toEqual(await onlyRun(SAMPLES['tau2-bench']));
  });
});
