import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import pg from 'pg';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { liveProject, REFUND_STEPS } from '@/test/support/live';
import { seedMember, seedRun } from '@/test/support/seed';
import { toolSpan } from '@/test/support/spans';
import {
  appendLiveSteps,
  closeLiveRun,
  getLiveRun,
  listLiveRuns,
  openLiveRun,
  watchLiveRuns,
} from '..';
import { db, transaction } from '../../platform/db';
import { answerTask, sendTasksTo, type SendTask } from '../../platform/tasks/define-task';
import { insertProject } from '../../projects/projects';
import * as assemble from './assemble';
import { catchUp, catchUpTraces, tracesAreDue } from './catch-up';
import { findLiveRun, QUICK_BYTES } from './live-run';
import { receiveSpans } from './otlp/receive-spans';

const ID = 'ab'.repeat(16);
const range = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, at) => from + at);

async function trace() {
  const made = await liveProject();
  const target = { ...made.scope, id: ID };
  function send(numbers: number[], pack = (body: Buffer) => body) {
    const spans = numbers.map((number) => toolSpan(ID, number));
    const body = Buffer.from(JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }));
    return receiveSpans(made.harness, made.scope, Readable.from([pack(body)]));
  }
  const peek = () => getLiveRun(made.lead, { ...target, catchUp: false });
  return { ...made, target, send, peek };
}

/** The rows that Postgres sends while some work is done. */
async function rowsRead(work: () => Promise<unknown>): Promise<number> {
  const added = vi.spyOn(pg.Result.prototype as unknown as { addRow(): void }, 'addRow');
  await work();
  const rows = added.mock.calls.length;
  added.mockRestore();
  return rows;
}

/** The tasks that some work starts when it is asked of the web process. */
async function tasksOf(work: () => Promise<unknown>): Promise<string[]> {
  const names: string[] = [];
  const send: SendTask = async (request) => {
    names.push(request.name);
    sendTasksTo(undefined);
    return answerTask(structuredClone(request)).finally(() => sendTasksTo(send));
  };
  sendTasksTo(send);
  await work().finally(() => sendTasksTo(undefined));
  return names;
}

afterEach(async () => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  await db().liveRun.deleteMany();
});

describe('the cost of a live run', () => {
  it('is the same for a batch at 10 spans and at 500', async () => {
    const { lead, target, send } = await trace();
    await send(range(1, 10));
    const short = await rowsRead(() => send([11]));
    await send(range(12, 500));
    expect(await rowsRead(() => send([501]))).toBe(short);
    expect(await rowsRead(() => getLiveRun(lead, target))).toBeGreaterThan(500);
    expect(await rowsRead(() => getLiveRun(lead, target))).toBeLessThan(40);
  });

  it('is the same for a step at 10 steps and at 500', async () => {
    const { harness, target } = await trace();
    const append = (numbers: number[]) =>
      appendLiveSteps(harness, {
        ...target,
        steps: numbers.map((number) => ({ number, text: 'A' })),
      });
    await openLiveRun(harness, target);
    await append(range(1, 10));
    const short = await rowsRead(() => append([11]));
    await append(range(12, 500));
    expect(await rowsRead(() => append([501]))).toBe(short);
  });

  it("grows in proportion to a trace's length, over all of the worker's readings", async () => {
    const { send, peek } = await trace();
    vi.useFakeTimers({ toFake: ['Date'] });
    let read = 0;
    // 200 spans a second. Reading the trace after each batch would read 9,840 of them.
    for (let batch = 0; batch < 40; batch++) {
      await send(range(batch * 12 + 1, batch * 12 + 12));
      vi.advanceTimersByTime(60);
      read += await rowsRead(catchUpTraces);
    }
    expect(read).toBeLessThan(3 * 480);
    vi.advanceTimersByTime(3000);
    await catchUpTraces();
    expect(await peek()).toMatchObject({ stepCount: 480, catchingUp: false });
  });
});

describe('spans that are stored and not yet read', () => {
  it('are said to be so, until the worker puts each in its place', async () => {
    const { send, peek } = await trace();
    await send([2, 3]);
    expect(await peek()).toMatchObject({ spanCount: 2, stepCount: 0, catchingUp: true });
    expect(await tracesAreDue()).toBe(true);
    await catchUpTraces();
    expect(await peek()).toMatchObject({ stepCount: 2, catchingUp: false });

    await send([1]);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 500 });
    await catchUpTraces();
    expect((await peek()).steps.map(({ sourceRef }) => Number(sourceRef))).toEqual([1, 2, 3]);
    expect(await tracesAreDue()).toBe(false);
  });

  it('are in the reply to every read, and in the run that is frozen', async () => {
    const { lead, harness, scope, target, send, peek, frozenRuns } = await trace();
    const reads = [
      () => getLiveRun(lead, target),
      async () => (await listLiveRuns(lead, scope)).items[0]!,
      () => openLiveRun(harness, target),
      () => closeLiveRun(harness, { ...target, outcome: 'failed' }),
    ];
    for (const [at, read] of reads.entries()) {
      await send([at + 1]);
      expect((await read()).stepCount).toBe(at + 1);
    }
    expect(await frozenRuns()).toMatchObject([{ stepCount: 4 }]);
    expect(await peek()).toMatchObject({ state: 'closed', catchingUp: false });
  });

  it('are read again after a reading that was cut short', async () => {
    const { send, peek } = await trace();
    await send([1, 2]);
    vi.spyOn(assemble, 'assembleRun').mockRejectedValueOnce(new Error('Cut short'));
    await catchUpTraces();
    expect((await peek()).catchingUp).toBe(true);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 500 });
    await catchUpTraces();
    expect(await peek()).toMatchObject({ stepCount: 2, catchingUp: false });
  });

  it.each([
    ['stays unread', false, { stepCount: 1, catchingUp: true }],
    ['is not undone by that reading', true, { stepCount: 2, catchingUp: false }],
  ])('can come during a reading, and such a span %s', async (_, overtaken, expected) => {
    const { project, lead, target, send, peek } = await trace();
    await send([1]);
    const { assembleRun } = assemble;
    vi.spyOn(assemble, 'assembleRun').mockImplementationOnce(async (...given) => {
      const made = await assembleRun(...given);
      await send([2]);
      if (overtaken) await getLiveRun(lead, target);
      return made;
    });
    await transaction(async (tx) => catchUp(tx, await findLiveRun({ db: tx, project }, ID)));
    expect(await peek()).toMatchObject({ ...expected, spanCount: 2 });
  });
});

describe('the web process', () => {
  it('decodes only a small batch that is not compressed, and reads no trace', async () => {
    const { lead, harness, target, send, peek } = await trace();
    expect(await tasksOf(() => send([1]))).toEqual([]);
    expect(await tasksOf(peek)).toEqual([]);
    expect(await tasksOf(() => getLiveRun(lead, target))).toEqual(['live.get']);
    expect(await tasksOf(() => getLiveRun(lead, target))).toEqual([]);
    expect(await tasksOf(() => send([2], gzipSync))).toEqual(['live.largeBatch']);
    expect(await tasksOf(() => send(range(3, 100)))).toEqual(['live.largeBatch']);
    expect(await tasksOf(() => openLiveRun(harness, target))).toEqual(['live.open']);
    expect((await peek()).stepCount).toBe(100);
  });

  it('hands on a run whose facts or latest steps are large', async () => {
    const { lead, harness, scope, target, peek } = await trace();
    const text = 'a'.repeat(QUICK_BYTES + 1);
    await openLiveRun(harness, target);
    await appendLiveSteps(harness, { ...target, steps: [{ number: 1, text }] });
    expect(await tasksOf(peek)).toEqual(['live.get']);
    await openLiveRun(harness, { ...scope, id: 'other', task: text });
    expect(await tasksOf(() => getLiveRun(lead, { ...scope, id: 'other' }))).toEqual(['live.get']);
  });

  it('hands on the noting of many new runs in an exploratory project', async () => {
    const project = await transaction((tx) =>
      insertProject(tx, { name: 'Exploring', members: [], exploratory: true }),
    );
    const lead = await seedMember(project, 'lead');
    const scope = { project: project.slug };
    await openLiveRun(lead, { ...scope, id: ID });
    const { sourceKey } = await seedRun(project);
    const run = {
      projectId: project.id,
      sourceKey,
      task: '',
      outcome: 'failed',
      stepCount: 1,
    } as const;
    await db().run.createMany({
      data: range(1, 200)
        .map(String)
        .map((id) => ({ ...run, digest: id, stepsDigest: id, sourceId: id })),
    });
    expect(await tasksOf(() => watchLiveRuns(lead, { ...scope, ids: [ID] }))).toEqual([
      'live.watch',
    ]);
    expect(await tasksOf(() => getLiveRun(lead, { ...scope, id: ID }))).toEqual([]);
  });
});

it('checks a run for a misreading when it is frozen', async () => {
  const { harness, scope } = await liveProject();
  const unread = [{ number: 1, text: '<tool_call>{"name": "refund"}</tool_call>' }];
  const found = [];
  for (const [id, steps] of Object.entries({ sound: REFUND_STEPS, unread })) {
    await openLiveRun(harness, { ...scope, id });
    await appendLiveSteps(harness, { ...scope, id, steps });
    found.push((await closeLiveRun(harness, { ...scope, id, outcome: 'failed' })).misreadings);
  }
  expect(found).toEqual([
    [],
    ['Run "unread" may be misread: step 1 holds a call or a result that is shown as plain text.'],
  ]);
});
