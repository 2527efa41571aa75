import { describe, expect, it } from 'vitest';
import { loadFiles } from '@/test/support/load-files';
import { onlyRun, outline } from '@/test/support/outline';
import { SAMPLES } from '@/test/fixtures/harnesses/samples';

const trial = (rewards: unknown) => ({
  ...SAMPLES.atif,
  'job/disk__a1/result.json': { trial_name: 'disk__a1', verifier_result: rewards && { rewards } },
});
const trajectory = (id: string, rest: object) => ({
  schema_version: 'ATIF-v1.6',
  session_id: id,
  steps: [{ source: 'agent', message: id }],
  ...rest,
});
const delegating = (reference: object) => ({
  steps: [
    {
      source: 'agent',
      message: 'Go.',
      observation: { results: [{ subagent_trajectory_ref: [reference] }] },
    },
  ],
});

describe('ATIF', () => {
  it('reads a trial with its sub-agents, continuation and images as one run', async () => {
    const run = await onlyRun(SAMPLES.atif);
    expect(outline(run).slice(1)).toEqual([
      'agent/worker!: (Logs are often large.) | Looking. | call keys | call keys | keys gave du: command not found | [image]',
      'system/system: Summarising.',
      '^3 agent/summariser: Nothing is freed yet.',
      '^3 agent/checker: Checked.',
      'user/user: Take over.',
      'agent/worker: I give up.',
    ]);
    expect(run).toMatchObject({
      task: 'Free some disk space.',
      taskId: 'chores/disk',
      trial: 'disk__a1',
      outcome: 'failed',
      model: 'model-a',
    });
  });

  it('gives one terminal reading to the last of several commands', async () => {
    const { steps } = await onlyRun(SAMPLES.atif);
    expect(steps[1]?.parts.find(({ type }) => type === 'tool_result')).toMatchObject({
      callId: 'c2',
    });
  });

  it.each([
    [null, 'unknown'],
    [{ reward: '1.0', speed: 0 }, 'succeeded'],
    [{ style: 1, speed: 0 }, 'unknown'],
  ])('takes the rewards %j as %s', async (rewards, outcome) => {
    expect((await onlyRun(trial(rewards))).outcome).toBe(outcome);
  });

  it('finds a renamed sub-agent by its session id', async () => {
    const run = await onlyRun({
      'main.json': trajectory(
        'main',
        delegating({ session_id: 'child', trajectory_path: 'old.json' }),
      ),
      'renamed.json': trajectory('child', {}),
    });
    expect(outline(run)).toEqual(['agent/assistant: Go.', '^1 agent/assistant: child']);
  });

  it('does not repeat a sub-agent that lies in a folder of its own', async () => {
    const run = await onlyRun({
      'main.json': trajectory('main', delegating({ trajectory_path: 'subagents/1.json' })),
      'subagents/1.json': trajectory('child', {}),
    });
    expect(run.steps).toHaveLength(2);
  });

  it('keeps a run whose reference dangles, and names what is missing', async () => {
    const main = trajectory('main', delegating({ trajectory_path: 'gone.json' }));
    const { runs, warnings } = await loadFiles({ 'main.json': main, 'notes.json': {} });
    expect(runs).toHaveLength(1);
    expect(warnings[0]?.message).toContain('gone.json');
  });

  it('still lists an unrelated neighbour as skipped', async () => {
    const { skipped } = await loadFiles({ 'main.json': trajectory('main', {}), 'notes.json': {} });
    expect(skipped.map(({ file }) => file)).toEqual(['notes.json']);
  });

  it("skips a trial's dumps of each model call, which repeat the run", async () => {
    const dump = 'job/disk__a1/agent/episode-0/debug.json';
    const messages = [{ role: 'user', content: 'Use the terminal.' }];
    const { runs, skipped } = await loadFiles({ ...SAMPLES.atif, [dump]: { messages } });
    expect(runs).toHaveLength(1);
    expect(skipped).toContainEqual({
      file: dump,
      message: expect.stringContaining('holds this run'),
    });
  });

  it('loses neither of two files that continue each other', async () => {
    const { runs } = await loadFiles({
      'a.json': trajectory('a', { continued_trajectory_ref: 'b.json' }),
      'b.json': trajectory('b', { continued_trajectory_ref: 'a.json' }),
    });
    expect(runs.map(({ steps }) => steps.length)).toEqual([2, 2]);
  });
});
