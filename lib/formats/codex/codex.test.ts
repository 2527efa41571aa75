import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { loadFiles } from '@/test/support/load-files';
import { onlyRun, outline } from '@/test/support/outline';
import { SAMPLES } from '@/test/fixtures/harnesses/samples';
import { loadRuns } from '..';

describe('Codex', () => {
  it('reads each item once, with a sub-agent under the call that spawned it', async () => {
    const run = await onlyRun(SAMPLES.codex);
    expect(outline(run)).toEqual([
      'system/system: Be brief.',
      'system/system: <environment_context>/repo</environment_context>',
      'user/user: Fix the typo.',
      'agent/assistant: call spawn_agent',
      '^4 user/assistant: Find the typo.',
      '^4 agent/scout: Line 4.',
      'tool/spawn_agent: spawn_agent gave {"agent_id":"thread-2"}',
      'agent/assistant: call apply_patch',
      'tool/apply_patch!: apply_patch gave No such line',
    ]);
    expect(run).toMatchObject({ sourceId: 'thread-1', task: 'Fix the typo.', model: 'model-a' });
  });

  it('names a sub-agent whose file is missing', async () => {
    const { warnings } = await loadFiles({ 'b.jsonl': SAMPLES.codex['rollout-b.jsonl'] });
    expect(warnings[0]?.message).toContain('thread-2');
  });

  it("reads a sub-agent's file as a run when only that file is asked for", async () => {
    const folder = await mkdtemp(path.join(tmpdir(), 'faultline-codex-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    for (const [name, text] of Object.entries(SAMPLES.codex))
      await writeFile(path.join(folder, name), text);
    const { runs } = await loadRuns([path.join(folder, 'rollout-a.jsonl')]);
    expect(runs).toMatchObject([{ sourceId: 'thread-2', task: 'Find the typo.' }]);
  });
});

describe('empty base instructions', () => {
  it('give no step', async () => {
    const lines = [
      { type: 'session_meta', payload: { base_instructions: { text: '' } } },
      { type: 'response_item', payload: { role: 'user', content: 'Hello.' } },
    ];
    expect(outline(await onlyRun({ 'rollout.json': lines }))).toEqual(['user/user: Hello.']);
  });
});
