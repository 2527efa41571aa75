import { describe, expect, it } from 'vitest';
import { loadFiles } from '@/test/support/load-files';
import { onlyRun, outline } from '@/test/support/outline';
import { SAMPLES } from '@/test/fixtures/harnesses/samples';

describe('SWE-agent', () => {
  it('shows what the model saw, less demonstrations, with the turns that history leaves out', async () => {
    const run = await onlyRun(SAMPLES['swe-agent']);
    expect(outline(run).slice(1)).toEqual([
      'agent/assistant: Look. | call bash',
      'tool/bash: bash gave cart.py\nbash-$',
      'agent/assistant: No command here.',
      'agent/assistant: Done. | call bash',
      'tool/bash: bash gave diff --git',
    ]);
    expect(run).toMatchObject({
      task: 'Totals are off.',
      taskId: 'shop__cart-7',
      finalAnswer: 'diff --git',
    });
  });

  it('does not take "submitted" for solved', async () => {
    expect((await onlyRun(SAMPLES['swe-agent'])).outcome).toBe('unknown');
  });

  it('flags an edit that the editor refused', async () => {
    const observation = 'OBSERVATION:\nNo replacement was performed, old_str did not appear.';
    const run = await onlyRun({
      'a.traj': { trajectory: [{ thought: '', action: 'edit', observation }] },
    });
    expect(run.steps.map(({ error }) => error)).toEqual([false, true]);
  });

  it('reads a file that has no history', async () => {
    const trajectory = [{ thought: 'Look.', action: 'ls', observation: 'a.py' }];
    expect(outline(await onlyRun({ 'a.traj': { trajectory } }))).toEqual([
      'agent/assistant: Look. | call bash',
      'tool/bash: bash gave a.py',
    ]);
  });
});

describe('mini-swe-agent', () => {
  it('reads fenced commands and tool calls alike, flagged by their exit codes', async () => {
    const run = await onlyRun(SAMPLES['mini-swe-agent']);
    expect(outline(run).slice(1)).toEqual([
      'agent/assistant: Test first. | call bash',
      'tool/bash!: bash gave <returncode>1</returncode>\n<output>\n1 failed</output>',
      'agent/assistant: call bash',
      'tool/bash: bash gave Error: is in the log',
      'system/system!: LimitsExceeded',
    ]);
    expect(run).toMatchObject({ task: 'Tax is doubled.', model: 'model-a' });
  });

  it('makes no call of a message with two commands, which the harness would not run', async () => {
    const content = '```mswea_bash_command\nls\n```\n```mswea_bash_command\npwd\n```';
    const run = await onlyRun({ 'a.traj.json': [{ role: 'assistant', content }] });
    expect(run.agent).toBe('mini-swe-agent');
    expect(outline(run)).toEqual([`agent/assistant: ${content}`]);
  });
});

describe('SWE-bench reports', () => {
  it.each([
    ['logs/report.json', { 'shop__cart-7': { patch_exists: true, resolved: false } }, 'failed'],
    ['logs/shop__cart-7/report.json', { patch_exists: true, resolved: true }, 'succeeded'],
    ['summary.json', { resolved_ids: [], empty_patch_ids: ['shop__cart-7'] }, 'failed'],
    ['summary.json', { resolved: 1, ids_resolved: ['shop__cart-7'] }, 'succeeded'],
    ['summary.json', { resolved_ids: [], error_ids: ['shop__cart-7'] }, 'unknown'],
  ])('joins %s holding %j as %s', async (path, report, outcome) => {
    const { runs } = await loadFiles({ ...SAMPLES['swe-agent'], [path]: report });
    expect(runs.map((run) => run.outcome)).toEqual([outcome]);
  });
});
