import { afterEach, describe, expect, it } from 'vitest';
import { z } from 'zod';
import { Refusal } from '@/lib/core/errors';
import { db, transaction } from '../db';
import { pause, untilAborted } from '../pause';
import { attemptJob, MAX_ATTEMPTS, unattendedJobs } from './attempt-job';
import { defineJob, enqueueJob, type RunningJob } from './define-job';
import { runWorker } from './run-worker';

const kinds = (run: (job: RunningJob) => Promise<unknown>) => [
  defineJob({ kind: 'test', input: z.object({}), run }),
];
const waitsForSignal = kinds(async (job) => {
  job.progress(1, 4, 'Waiting');
  await untilAborted(job.signal);
  job.signal.throwIfAborted();
});
const enqueue = async () => (await enqueueJob(db(), { kind: 'test', input: {} })).id;
const read = (id: string) => db().job.findUniqueOrThrow({ where: { id } });
const until = (id: string, state: object) =>
  expect.poll(() => read(id), { timeout: 30_000 }).toMatchObject(state);

afterEach(() => db().job.deleteMany());

describe('a job', () => {
  it('does not exist if the transaction that enqueued it fails', async () => {
    const failing = transaction(async (tx) => {
      await enqueueJob(tx, { kind: 'test', input: {} });
      throw new Error('undone');
    });
    await expect(failing).rejects.toThrow('undone');
    expect(await unattendedJobs()).toEqual([]);
  });

  it('runs once however many processes attempt it, and keeps its result', async () => {
    const id = await enqueue();
    let runs = 0;
    const counting = kinds(async () => ({ runs: ++runs }));
    await Promise.all([1, 2, 3, 4].map(() => attemptJob(id, counting)));
    expect(runs).toBe(1);
    expect(await read(id)).toMatchObject({ status: 'succeeded', result: { runs: 1 } });
  });

  it('shows the cause of its failure', async () => {
    const id = await enqueue();
    await attemptJob(
      id,
      kinds(() => Promise.reject(new Refusal('invalid', 'No runs in \0.json'))),
    );
    expect(await read(id)).toMatchObject({ status: 'failed', error: 'No runs in \uFFFD.json' });
  });

  it('shows progress while it runs, and stops when it is cancelled', async () => {
    const id = await enqueue();
    const attempt = attemptJob(id, waitsForSignal);
    await until(id, { status: 'running', done: 1, total: 4, message: 'Waiting' });
    expect(await unattendedJobs()).toEqual([]);
    await db().job.update({ where: { id }, data: { cancelRequested: true } });
    await attempt;
    expect(await read(id)).toMatchObject({ status: 'cancelled' });
  });

  it('holds only locks that a pooler passes on, and no snapshot that would stop a vacuum', async () => {
    const id = await enqueue();
    const holders = () => db().$queryRaw`
      SELECT DISTINCT state, backend_xmin::text AS snapshot FROM pg_locks JOIN pg_stat_activity USING (pid)
      WHERE locktype = 'advisory' AND datname = current_database()`;
    await expect.poll(holders).toEqual([]);
    await attemptJob(id, kinds(holders));
    expect((await read(id)).result).toEqual([{ state: 'idle in transaction', snapshot: null }]);
  });

  it('goes back in the queue at shutdown without using up an attempt', async () => {
    const id = await enqueue();
    const shutdown = new AbortController();
    const attempt = attemptJob(id, waitsForSignal, shutdown.signal);
    await until(id, { status: 'running' });
    shutdown.abort();
    await attempt;
    expect(await read(id)).toMatchObject({ status: 'queued', attempts: 0 });
  });

  it('is left to its caller when it is to run there', async () => {
    await enqueueJob(db(), { kind: 'test', input: {}, runHere: true });
    expect(await unattendedJobs()).toEqual([]);
  });
});

describe('the worker', () => {
  it('runs a periodic task once each time, however many workers there are, even if it fails', async () => {
    let runs = 0;
    const run = () => Promise.reject(new Error(`Run ${++runs} failed.`));
    const shutdown = new AbortController();
    const task = { name: 'test', everyMinutes: 1 / 240, run };
    const workers = [1, 2, 3].map(() => runWorker([], [task], shutdown.signal));
    await expect.poll(() => runs, { timeout: 30_000 }).toBeGreaterThanOrEqual(3);
    shutdown.abort();
    await Promise.all(workers);
    const times = () => db().rateLimit.count({ where: { key: { startsWith: 'task:test:' } } });
    await expect.poll(async () => runs - (await times())).toBe(0);
  });

  it('gives jobs that died together their last attempts one by one, and names memory', async () => {
    const orphan = (attempts: number) =>
      db().job.create({
        data: { kind: 'test', input: {}, status: 'running', attempts, message: 'Writing runs' },
      });
    const spent = await orphan(MAX_ATTEMPTS);
    const last = [await orphan(MAX_ATTEMPTS - 1), await orphan(MAX_ATTEMPTS - 1)];
    const shutdown = new AbortController();
    let [running, most] = [0, 0];
    const overlapping = kinds(async () => {
      most = Math.max(most, ++running);
      await pause(300, shutdown.signal);
      running--;
    });
    const working = runWorker(overlapping, [], shutdown.signal);
    try {
      for (const { id } of last) await until(id, { status: 'succeeded' });
      await until(spent.id, { error: expect.stringMatching(/"Writing runs".*out of memory/) });
      expect(most).toBe(1);
    } finally {
      shutdown.abort();
      await working;
    }
  });

  it('runs new jobs, resumes orphans, and fails one that keeps killing its worker', async () => {
    const orphan = (attempts: number) =>
      db().job.create({ data: { kind: 'test', input: {}, status: 'running', attempts } });
    const [once, always] = [await orphan(1), await orphan(MAX_ATTEMPTS)];
    const shutdown = new AbortController();
    const working = runWorker(
      kinds(async ({ attempt }) => ({ attempt })),
      [],
      shutdown.signal,
    );
    try {
      await until(once.id, { status: 'succeeded', result: { attempt: 2 } });
      await until(always.id, { status: 'failed', error: expect.stringContaining('cut short') });
      await until(await enqueue(), { status: 'succeeded', result: { attempt: 1 } });
    } finally {
      shutdown.abort();
      await working;
    }
  });

  it('runs an ordinary job while any number of slow ones wait', async () => {
    await db().job.createMany({ data: Array(120).fill({ kind: 'slow', input: {} }) });
    const run = (job: RunningJob) => untilAborted(job.signal);
    const slow = defineJob({ kind: 'slow', slow: true, input: z.object({}), run });
    const shutdown = new AbortController();
    const working = runWorker([slow, ...kinds(async () => ({}))], [], shutdown.signal);
    try {
      const running = () => db().job.count({ where: { status: 'running' } });
      await expect.poll(running, { timeout: 30_000 }).toBe(3);
      await until(await enqueue(), { status: 'succeeded' });
    } finally {
      shutdown.abort();
      await working;
    }
  });
});
