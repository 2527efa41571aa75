import { describe, expect, it, vi } from 'vitest';
import { chatRun } from '@/test/support/chat-runs';
import { gradedRun, store } from '@/test/support/graded-runs';
import { importFiles, importInput, newProject, runsOf } from '@/test/support/imports';
import { jsonLines, loadFiles } from '@/test/support/load-files';
import { liveProject } from '@/test/support/live';
import { OPERATOR } from '../platform/context';
import { cutRelease } from '../releases';
import { setExclusion } from '../rulings';
import { getRunView } from '../runs';
import { runJobNow } from '../serve/jobs';
import { appendLiveSteps, closeLiveRun, openLiveRun } from '.';
import { buildPreview } from './build-preview';

// So a step and the facts may have 20 kB each, the labels 5 kB and the images 500 kB.
vi.mock('@/lib/formats/limits', async (original) => {
  const limits = await original<typeof import('@/lib/formats/limits')>();
  return { ...limits, LIMITS: { ...limits.LIMITS, runBytes: 100_000 } };
});

const replies = (count: number, content: unknown) => ({
  messages: [
    { role: 'user', content: 'Go.' },
    ...Array(count).fill({ role: 'assistant', content }),
  ],
});
const PNG = Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), Buffer.alloc(200_000)]);
const image = {
  type: 'image_url',
  image_url: { url: `data:image/png;base64,${PNG.toString('base64')}` },
};
const STEPS = /^The steps of run "big" come to 1\d\d(\.\d)? kB, and the limit is 100 kB\.$/;
const FACTS = /other facts of run "big" come to [\d.]+ kB, and the limit is 20 kB\./;

describe('a run above a limit', () => {
  it.each([
    ['long steps', replies(12, 'x'.repeat(10_000)), STEPS],
    ['many short steps', replies(600, 'x'), STEPS],
    ['many empty parts', replies(12, Array(50).fill({ type: 'text', text: 'x' })), STEPS],
    ['text that is not ASCII', replies(12, '語'.repeat(3400)), STEPS],
    ['text that JSON escapes', replies(12, 'x\u0001'.repeat(1500)), STEPS],
    ['text that a release escapes', replies(12, 'x\u0085'.repeat(1500)), STEPS],
    ['one step', replies(1, 'x'.repeat(30_000)), /^Step 2 of run "big" comes to 30.1 kB.* 20 kB/],
    ['its task', { task: 'x'.repeat(21_000) }, FACTS],
    ['its tools', { tools: [{ name: 'a', description: 'x'.repeat(21_000) }] }, FACTS],
    [
      'many small values',
      { tools: [{ name: 'a', parameters: { enum: Array(600).fill(0) } }] },
      FACTS,
    ],
    ['its images', replies(3, [image]), /images of run "big" come to 600 kB.* 500 kB/],
  ])('by %s is refused alone, and can still be converted', async (_, fields, message) => {
    const files = { 'runs.jsonl': jsonLines([chatRun('a'), chatRun('big', fields), chatRun('b')]) };
    const project = await newProject();
    const { preview } = await buildPreview(project.id, importInput(files));
    const rejected = [
      { file: 'runs.jsonl', place: 'line 2', message: expect.stringMatching(message) },
    ];
    expect(preview).toMatchObject({ added: 2, rejected });
    expect(await importFiles(project, files)).toMatchObject({ added: 2, rejected });
    expect((await runsOf(project)).map(({ sourceId }) => sourceId)).toEqual(['a', 'b']);
    expect((await loadFiles(files)).runs).toHaveLength(3);
  });

  it('is not made by a later import that adds facts', async () => {
    const project = await newProject();
    const having = (fields: object) => ({ 'runs.jsonl': jsonLines([gradedRun('big', fields)]) });
    await importFiles(project, having({ metadata: { first: 'x'.repeat(15_000) } }));
    const second = having({ metadata: { second: 'x'.repeat(15_000) } });
    const rejected = [{ message: expect.stringMatching(FACTS) }];
    expect((await buildPreview(project.id, importInput(second))).preview).toMatchObject({
      rejected,
    });
    expect(await importFiles(project, second)).toMatchObject({ rejected });
    expect((await runsOf(project))[0]?.metadata).not.toHaveProperty('second');
  });

  it('is not made by labels, however many imports bring them', async () => {
    const project = await newProject();
    const labelled = (source: string) => {
      const answer = { verdict: 'decisive', steps: [2], findings: [], reason: 'x'.repeat(3000) };
      const run = { ...gradedRun('big'), labels: [{ ...answer, origin: 'imported', source }] };
      return { 'runs.jsonl': jsonLines([run]) };
    };
    expect(await importFiles(project, labelled('One'))).toMatchObject({ labels: 1, rejected: [] });
    expect(await importFiles(project, labelled('Two'))).toMatchObject({
      labels: 0,
      rejected: [{ message: expect.stringMatching(/labels of run "big" come to 6.* is 5 kB/) }],
    });
  });

  it('is not made by live steps or a closing, and keeps what was acknowledged', async () => {
    const { harness, scope, frozenRuns } = await liveProject();
    const target = { ...scope, id: 'big' };
    const send = (number: number) =>
      appendLiveSteps(harness, { ...target, steps: [{ number, text: 'x'.repeat(18_000) }] });
    await openLiveRun(harness, { ...target, task: 'x'.repeat(15_000) });
    for (const number of [1, 2, 3, 4, 5]) await send(number);
    await expect(send(6)).rejects.toThrow(STEPS);
    const closing = { ...target, outcome: 'failed' as const };
    const finalAnswer = 'x'.repeat(15_000);
    await expect(closeLiveRun(harness, { ...closing, finalAnswer })).rejects.toThrow(FACTS);
    await closeLiveRun(harness, closing);
    expect(await frozenRuns()).toMatchObject([{ stepCount: 5 }]);
  });

  it('that is already stored opens, and stops a release by name until it is excluded', async () => {
    const project = await newProject();
    await importFiles(project, {
      'runs.jsonl': jsonLines([
        chatRun('full', { ...replies(9, 'x'.repeat(10_900)), outcome: 'succeeded' }),
      ]),
    });
    const old = { ...replies(15, 'x'.repeat(10_000)), outcome: 'succeeded' };
    const { runs } = await loadFiles({ 'runs.jsonl': jsonLines([chatRun('old', old)]) });
    await store(project, ...runs);
    const target = { project: project.slug, run: runs[0]!.id };
    expect((await getRunView(OPERATOR, target)).run.stepCount).toBe(16);

    const release = async () =>
      runJobNow((await cutRelease(OPERATOR, { ...target, name: 'v1' })).job.id);
    expect((await release()).error).toMatch(
      /up to 120 kB.*"old" \(150.\d kB, id \w{32}\)\. Exclude it/,
    );
    await setExclusion(OPERATOR, { ...target, reason: 'Too large.' });
    expect(await release()).toMatchObject({ status: 'succeeded' });
  });
});
