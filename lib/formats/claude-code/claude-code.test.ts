import { describe, expect, it } from 'vitest';
import { loadFiles } from '@/test/support/load-files';
import { onlyRun, outline } from '@/test/support/outline';
import { SAMPLES } from '@/test/fixtures/harnesses/samples';

const { 'session-1.jsonl': session, 'session-1/subagents/agent-a7.jsonl': agent } =
  SAMPLES['claude-code'];

describe('Claude Code', () => {
  it('joins the lines of a turn and nests sub-agents, inline or in their own files', async () => {
    const run = await onlyRun(SAMPLES['claude-code']);
    expect(outline(run).slice(1)).toEqual([
      'agent/assistant: Splitting up. | call Task | call Task',
      '^2 user/assistant: Read the code.',
      '^2 agent/scout (code): It is tidy.',
      '^2 user/assistant: Read the tests.',
      '^2 agent/scout (tests): There are none.',
      'tool/Task: Task gave It is tidy.',
      'tool/Task: Task gave There are none.',
      'user/user: Stop.',
      'agent/assistant: Stopped.',
    ]);
    expect(run).toMatchObject({
      task: '/tidy src\n\nTidy the folder.',
      model: 'model-a',
      outcome: 'unknown',
    });
  });

  it("finds a sub-agent's file beside the session", async () => {
    const run = await onlyRun({ 'renamed.jsonl': session, 'agent-a7.jsonl': agent });
    expect(run).toEqual(await onlyRun(SAMPLES['claude-code']));
  });

  it('shows lines that a resumed session logged again only once', async () => {
    const run = await onlyRun({ ...SAMPLES['claude-code'], 'session-1.jsonl': session + session });
    expect(run.steps).toHaveLength(10);
  });

  it.each([
    ['session-1.jsonl', session, 'agent-a7.jsonl'],
    ['agent-a7.jsonl', agent, 'a run of its own'],
  ])('reads %s alone with a warning', async (name, content, words) => {
    const { runs, warnings } = await loadFiles({ [name]: content });
    expect(runs).toHaveLength(1);
    expect(warnings[0]?.message).toContain(words);
  });
});
