import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { stillRunning } from '@/test/support/faults';
import { testFolder } from '@/test/support/scratch';
import { userActor } from '../context';
import { startTaskPool, taskLimits, type TaskLimits } from './task-pool';

function start(limits: Partial<TaskLimits>) {
  const pool = startTaskPool(
    { processes: 1, seconds: 100, megabytes: 64, ...limits },
    path.resolve('test/fixtures/misbehaving-tasks.mjs'),
  );
  onTestFinished(() => pool.stop());
  async function run(name: string, input?: unknown, id = 'first', series?: string) {
    const actor = userActor({ id, name: id, email: '', isOperator: false });
    const reply = await pool.send({ name, actor, input, series });
    return (reply as { output: { pid: number; input: unknown } }).output;
  }
  return { pool, run };
}

afterEach(() => vi.unstubAllEnvs());

describe('the pool of task processes', () => {
  it('copies dates, bytes and missing values as they are', async () => {
    const input = { at: new Date(5), bytes: Uint8Array.of(1), none: undefined, count: NaN };
    const output = await start({}).run('echo', input);
    expect(output.input).toStrictEqual(input);
    expect(output.pid).not.toBe(process.pid);
  });

  it('stops a task at its time limit, and ends its process', async () => {
    const { run } = start({ seconds: 5 });
    const { pid } = await run('echo');
    await expect(run('spin')).rejects.toThrow(/limit of 5 s.*FAULTLINE_TASK_SECONDS/);
    await expect.poll(() => stillRunning([pid]), { timeout: 30_000 }).toEqual([]);
    expect((await run('echo')).pid).not.toBe(pid);
  });

  it('names the memory limit to the task that passed it, and still runs the one behind it', async () => {
    const { run } = start({});
    const [greedy, next] = [run('fill'), run('echo', 7, 'second')];
    await expect(greedy).rejects.toThrow(
      /limit of 64 MB.*FAULTLINE_TASK_MEGABYTES.*may have been saved/,
    );
    expect((await next).input).toBe(7);
  });

  it('does not warn of a saved change when the task only read', async () => {
    const actor = userActor({ id: 'first', name: 'first', email: '', isOperator: false });
    const reply = start({}).pool.send({ name: 'fill', actor, input: null, onlyReads: true });
    await expect(reply).rejects.toThrow(/FAULTLINE_TASK_MEGABYTES\.$/);
  });

  it('keeps a process for others however much one person asks for', async () => {
    const { pool, run } = start({ processes: 2 });
    const gate = path.join(testFolder(), 'open');
    const held = [1, 2, 3].map(() => run('wait', gate));
    expect((await run('echo', 7, 'second')).input).toBe(7);
    await expect.poll(pool.count).toEqual({ running: 1, waiting: 2 });
    writeFileSync(gate, '');
    expect(await Promise.all(held)).toHaveLength(3);
  });

  it('sends the tasks of a series to one process, however busy the others are', async () => {
    const { run } = start({ processes: 4 });
    const gate = path.join(testFolder(), 'open');
    const append = async () => (await run('echo', 7, 'first', 'run 1')).pid;
    const first = await append();
    const held = [1, 2].map(() => run('wait', gate));
    expect(await Promise.all([append(), append(), append()])).toEqual([first, first, first]);
    writeFileSync(gate, '');
    expect((await Promise.all(held)).map(({ pid }) => pid)).not.toContain(first);
  });

  it('refuses a limit that is not a whole number', () => {
    vi.stubEnv('FAULTLINE_TASK_SECONDS', '5m');
    expect(taskLimits).toThrow('FAULTLINE_TASK_SECONDS must be a whole number above 0.');
  });
});
