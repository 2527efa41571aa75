import { describe, expect, it } from 'vitest';
import { zstdZip } from '@/test/fixtures/harnesses/zstd-zip';
import { loadFiles } from '@/test/support/load-files';
import { onlyRun, outline } from '@/test/support/outline';
import { GOLD, inspectHeader, inspectSample, SAMPLES } from '@/test/fixtures/harnesses/samples';

const log = (...samples: unknown[]) => ({ 'log.json': { ...inspectHeader, samples } });
const user = (content: string) => ({ role: 'user', content });
const reply = (content: string, rest: object = {}) => ({ role: 'assistant', content, ...rest });
const model = (input: object[], message: object, rest: object = {}) => ({
  event: 'model',
  input,
  output: { choices: [{ message }] },
  ...rest,
});

describe('Inspect', () => {
  it('reads a sample with its attachments, tool errors and score', async () => {
    const run = await onlyRun(SAMPLES.inspect);
    expect(outline(run)).toEqual([
      'user/user: Add the figures.',
      'agent/assistant: (Use the tool.) | call add',
      'tool/add!: add gave b is missing',
      'agent/assistant: One. | [image]',
    ]);
    expect(run).toMatchObject({ taskId: 'sums/3', trial: '2', outcome: 'failed', reference: GOLD });
  });

  it('reads the entries of an unfinished .eval archive as it reads JSON', async () => {
    const run = await onlyRun({
      'log.eval/_journal/start.json': inspectHeader,
      'log.eval/samples/3_epoch_2.json': inspectSample,
      'log.eval/reductions.json': [{ scorer: 'match', samples: [{ sample_id: 3 }] }],
      'log.eval/summaries.json': [{ id: 3, epoch: 2 }],
    });
    expect(run).toEqual(await onlyRun(SAMPLES.inspect));
  });

  it('reads a .eval archive whose entries are several zstd frames', async () => {
    const archive = zstdZip({
      'header.json': inspectHeader,
      'samples/3_epoch_2.json': inspectSample,
    });
    expect(await onlyRun({ 'log.eval': archive })).toEqual(await onlyRun(SAMPLES.inspect));
  });

  it.each([
    ['C', 'succeeded', 1],
    ['P', 'failed', 0.5],
    [true, 'succeeded', 1],
    ['0.25', 'failed', 0.25],
    [7, 'unknown', 7],
    [{ style: 1 }, 'unknown', undefined],
    [undefined, 'unknown', undefined],
  ])('takes the score %j as %s', async (value, outcome, score) => {
    const run = await onlyRun(log({ ...inspectSample, scores: { judge: { value } } }));
    expect([run.outcome, run.score]).toEqual([outcome, score]);
  });

  it("nests a sub-agent's calls, shows history once and leaves the grader out", async () => {
    const ask = reply('Asking.', { tool_calls: [{ id: 'c1', function: 'expert', arguments: {} }] });
    const answer = { role: 'tool', tool_call_id: 'c1', content: 'Two.' };
    const messages = [user('Add.'), ask, answer, reply('It is two.')];
    const events = [
      model([user('Add.')], ask),
      { event: 'span_begin', id: 's1', type: 'tool', name: 'expert' },
      model([user('1 + 1?')], reply('Two.'), { span_id: 's1' }),
      model([], reply('It is two.'), { input_refs: [[0, 3]] }),
      { event: 'span_begin', id: 's2', type: 'scorer', name: 'judge' },
      model([user(GOLD)], reply('GRADE: I'), { span_id: 's2' }),
    ];
    const run = await onlyRun(log({ ...inspectSample, messages, events, message_pool: messages }));
    expect(outline(run)).toEqual([
      'user/user: Add.',
      'agent/assistant: Asking. | call expert',
      '^2 user/assistant: 1 + 1?',
      '^2 agent/expert: Two.',
      'tool/expert: expert gave Two.',
      'agent/assistant: It is two.',
    ]);
  });

  it('keeps the turns that compaction removed from the final messages', async () => {
    const messages = [user('Summary.'), reply('Second.')];
    const events = [
      model([user('Add.')], reply('First.')),
      model([user('Summary.')], reply('Second.')),
    ];
    const run = await onlyRun(log({ ...inspectSample, messages, events }));
    expect(outline(run).map((line) => line.split(': ')[1])).toEqual([
      'Add.',
      'First.',
      'Summary.',
      'Second.',
    ]);
  });

  it('rejects a bad sample by its place and keeps the rest', async () => {
    const { runs, rejected } = await loadFiles(log({ id: 1, messages: 7 }, inspectSample));
    expect(runs).toHaveLength(1);
    expect(rejected).toMatchObject([
      { place: 'sample 1', message: expect.stringContaining('messages') },
    ]);
  });

  it('says so when a log holds no samples', async () => {
    expect((await loadFiles(log())).warnings[0]?.message).toContain('no samples');
  });
});
