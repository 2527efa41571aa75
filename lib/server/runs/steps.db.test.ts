import { describe, expect, it } from 'vitest';
import type { Policy } from '@/lib/core/protocol/policy';
import { PAGE_LENGTH } from '@/lib/core/reading/pages';
import type { Run } from '@/lib/core/trace/run';
import { seedMember, seedProject, seedRun } from '@/test/support/seed';
import { hugeOutput, longSteps, numbered, returns, says } from '@/test/support/steps';
import { putBlob } from '../platform/blobs';
import { db } from '../platform/db';
import * as steps from '.';

async function setUp(given: Partial<Run> = {}, policy: Partial<Policy> = {}) {
  const project = await seedProject(policy);
  const [reader, run] = [await seedMember(project, 'annotator'), await seedRun(project, given)];
  const hideOutcomeOf = async ({ id }: { id: number }) => {
    const data = { projectId: project.id, name: `batch-${id}`, recipe: {}, hideOutcome: true };
    await db().run.update({
      where: { id },
      data: { batchId: (await db().batch.create({ data })).id },
    });
  };
  return { project, reader, run, hideOutcomeOf, on: { project: project.slug, run: run.digest } };
}

describe('the first screen', () => {
  it('is the same for a long run as for a short one', async () => {
    const [short, long] = [
      await setUp({ steps: longSteps(40) }),
      await setUp({ steps: longSteps(400) }),
    ];
    const [a, b] = [
      await steps.getRunView(short.reader, short.on),
      await steps.getRunView(long.reader, long.on),
    ];
    expect([b.outline, b.steps]).toEqual([a.outline, a.steps]);
    expect([b.run.stepCount, b.steps[0]?.number]).toEqual([400, 1]);
  });

  it('starts at the step of a link, or at the last when the link is past the end', async () => {
    const { reader, on } = await setUp();
    expect((await steps.getRunView(reader, { ...on, around: 7 })).steps[0]?.number).toBe(7);
    expect((await steps.getRunView(reader, { ...on, around: 99 })).start).toBe(10);
  });

  it('gives what the agent last said when the source names no final answer', async () => {
    const { reader, run, on } = await setUp();
    const closing = async () => (await steps.getRunContext(reader, on)).closingWords;
    expect(await closing()).toEqual({ step: 10, text: 'Message 10' });
    await db().run.update({ where: { id: run.id }, data: { finalAnswer: '42' } });
    expect(await closing()).toBeNull();
  });

  it('withholds the reference, and what could betray it, when the policy does', async () => {
    for (const showReference of [true, false]) {
      const { reader, run, on } = await setUp({ reference: 'gold-answer' }, { showReference });
      await db().run.update({
        where: { id: run.id },
        data: { metadata: { expected: 'gold-check' } },
      });
      const sent = JSON.stringify([
        await steps.getRunView(reader, on),
        await steps.getRunContext(reader, on),
      ]);
      expect(sent.match(/gold-\w+/g)).toEqual(
        showReference ? ['gold-answer', 'gold-answer', 'gold-check'] : null,
      );
    }
  });

  it('withholds the outcome and score when the policy or the batch does', async () => {
    const [shown, byPolicy, byBatch] = [
      await setUp(),
      await setUp({}, { showOutcome: false }),
      await setUp(),
    ];
    await byBatch.hideOutcomeOf(byBatch.run);
    const seen = [];
    for (const { reader, run, on } of [shown, byPolicy, byBatch]) {
      await db().run.update({ where: { id: run.id }, data: { score: 0.25 } });
      const { outcome, score } = (await steps.getRunView(reader, on)).run;
      seen.push([outcome, score]);
    }
    expect(seen).toEqual([
      ['failed', 0.25],
      [null, null],
      [null, null],
    ]);
  });
});

describe('a huge step', () => {
  it('is cut in a window, whole on request, and searched to its end', async () => {
    const text = hugeOutput(3 * PAGE_LENGTH, '100%_done "now"');
    const { reader, on } = await setUp({
      steps: numbered(says('user', '100 done'), returns('cat', text)),
    });
    expect((await steps.listSteps(reader, on)).items[1]?.lengths).toEqual({ 0: text.length });
    expect((await steps.getStep(reader, { ...on, step: 2 })).parts).toMatchObject([{ text }]);

    const { hits } = await steps.findInRun(reader, { ...on, query: '100%_DONE "now"' });
    expect(hits).toMatchObject([{ step: 2, start: 3 * PAGE_LENGTH }]);
    expect(await steps.getPartPage(reader, { ...on, step: 2, part: 0, page: 3 })).toEqual({
      text: '100%_done "now"',
    });
  });

  it('names the step or part that does not exist', async () => {
    const { reader, on } = await setUp();
    await expect(steps.getStep(reader, { ...on, step: 11 })).rejects.toThrow('no step 11');
    await expect(steps.getPartPage(reader, { ...on, step: 1, part: 4 })).rejects.toThrow(
      'no part 4',
    );
  });
});

it('finds hits in every batch of a long run', async () => {
  const { reader, on } = await setUp({
    steps: numbered(...Array(1100).fill(says('user', 'again'))),
  });
  expect((await steps.findInRun(reader, { ...on, query: 'again' })).steps).toHaveLength(1100);
});

describe('comparing with a success', () => {
  it('offers only successes of the same task', async () => {
    const { project, reader, on } = await setUp({ taskId: 'airline/2' });
    const success = await seedRun(project, { taskId: 'airline/2', outcome: 'succeeded' });
    const failure = await seedRun(project, { taskId: 'airline/2' });
    await seedRun(project, { taskId: 'retail/2', outcome: 'succeeded' });
    await seedRun(await seedProject(), { taskId: 'airline/2', outcome: 'succeeded' });

    expect((await steps.listSuccesses(reader, on)).items.map(({ id }) => id)).toEqual([
      success.digest,
    ]);
    expect(
      (await steps.compareWithSuccess(reader, { ...on, other: success.digest })).rows,
    ).toHaveLength(10);
    await expect(
      steps.compareWithSuccess(reader, { ...on, other: failure.digest }),
    ).rejects.toThrow('not listed');
  });

  it.each(['run', 'success'] as const)(
    'gives nothing away when the outcome of the %s is hidden',
    async (which) => {
      const { project, reader, run, on, hideOutcomeOf } = await setUp({ taskId: 'airline/2' });
      const success = await seedRun(project, { taskId: 'airline/2', outcome: 'succeeded' });
      await hideOutcomeOf({ run, success }[which]);
      expect((await steps.listSuccesses(reader, on)).items).toEqual([]);
      await expect(
        steps.compareWithSuccess(reader, { ...on, other: success.digest }),
      ).rejects.toThrow('not listed');
    },
  );
});

describe('images', () => {
  async function withImage(mediaType: string) {
    const { project, reader } = await setUp();
    const blob = await putBlob(Buffer.from(`bytes of ${mediaType}`));
    await db().image.create({ data: { projectId: project.id, mediaType, ...blob } });
    return { reader, input: { project: project.slug, digest: blob.digest } };
  }

  it('are served only through their own project', async () => {
    const [{ reader, input }, other] = [await withImage('image/png'), await setUp()];
    expect(await steps.getImage(reader, input)).toMatchObject({
      mediaType: 'image/png',
      inline: true,
    });
    await expect(
      steps.getImage(other.reader, { ...input, project: other.project.slug }),
    ).rejects.toThrow('no such image');
  });

  it('are not shown in a format that can hold script', async () => {
    const { reader, input } = await withImage('image/svg+xml');
    expect(await steps.getImage(reader, input)).toMatchObject({
      mediaType: 'application/octet-stream',
      inline: false,
    });
  });
});
