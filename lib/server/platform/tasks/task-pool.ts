import path from 'node:path';
import { crc32 } from 'node:zlib';
import pLimit, { type LimitFunction } from 'p-limit';
import { Tinypool } from 'tinypool';
import { Refusal } from '@/lib/core/errors';
import { appRoot } from '../data-folder';
import { log } from '../log';
import type { SendTask, TaskReply, TaskRequest } from './define-task';

export interface TaskLimits {
  processes: number;
  seconds: number;
  /** Of JavaScript heap, in each process. */
  megabytes: number;
}

function setting(name: string, usual: number): number {
  const value = Number(process.env[name] || usual);
  if (Number.isInteger(value) && value > 0) return value;
  throw new Refusal('invalid', `${name} must be a whole number above 0.`);
}

export function taskLimits(): TaskLimits {
  return {
    processes: setting('FAULTLINE_TASK_PROCESSES', 4),
    seconds: setting('FAULTLINE_TASK_SECONDS', 300),
    megabytes: setting('FAULTLINE_TASK_MEGABYTES', 2048),
  };
}

export interface TaskPool {
  send: SendTask;
  /** The tasks that have a process, and those that wait for one. */
  count(): { running: number; waiting: number };
  stop(): Promise<void>;
}

const IDLE_MS = 10 * 60_000;

/**
 * Processes, not threads: a thread that runs out of memory can take its whole process with it, and
 * only a process can be stopped in the middle of anything. Each runs one task at a time, so that
 * stopping it harms no other. One stays ready, and the rest start when they are needed.
 */
export function startTaskPool(
  { processes, seconds, megabytes }: TaskLimits,
  filename = path.join(appRoot(), 'dist', 'cli', 'task-process.js'),
): TaskPool {
  function start(minThreads: number, maxThreads: number) {
    const pool = new Tinypool({
      filename,
      runtime: 'child_process',
      serialization: 'advanced',
      execArgv: [`--max-old-space-size=${megabytes}`],
      env: process.env as Record<string, string>,
      minThreads,
      maxThreads,
      idleTimeout: IDLE_MS,
    });
    pool.on('error', (error) => log.error({ error }, 'an idle task process ended'));
    // The time limit starts once a task has a place.
    return { pool, places: pLimit(maxThreads) };
  }

  async function run(pool: Tinypool, request: TaskRequest): Promise<TaskReply> {
    const signal = AbortSignal.timeout(seconds * 1000);
    try {
      return await pool.run(request, { signal });
    } catch (error) {
      log.error({ task: request.name, error }, signal.aborted ? 'task timed out' : 'task died');
      const cause = signal.aborted
        ? `This took more than the server's limit of ${seconds} s, so it was stopped. The operator can raise FAULTLINE_TASK_SECONDS.`
        : `The process doing this ended, most likely at its memory limit of ${megabytes} MB. If that happens again, ask the operator to raise FAULTLINE_TASK_MEGABYTES.`;
      // It may have ended after its commit, and the worker finishes a large change.
      const caution =
        ' If you were changing something, it may have been saved, so look before you try again.';
      throw new Refusal('unavailable', request.onlyReads ? cause : cause + caution);
    }
  }

  const half = Math.ceil(processes / 2);
  const general = start(1, processes);
  const forSeries = Array.from({ length: half }, () => start(0, 1));
  const all = [general, ...forSeries];

  // One person gets at most half of the general places.
  const shares = new Map<string, { limit: LimitFunction; tasks: number }>();
  async function inShare(request: TaskRequest): Promise<TaskReply> {
    const person = request.actor.kind === 'user' ? request.actor.id : '';
    const share = shares.get(person) ?? { limit: pLimit(half), tasks: 0 };
    shares.set(person, share);
    share.tasks++;
    try {
      return await share.limit(() => general.places(run, general.pool, request));
    } finally {
      if (--share.tasks === 0) shares.delete(person);
    }
  }

  let unanswered = 0;
  return {
    send(request) {
      const { series } = request;
      const own = series && forSeries[crc32(series) % half];
      unanswered++;
      const reply = own ? own.places(run, own.pool, request) : inShare(request);
      return reply.finally(() => unanswered--);
    },
    count() {
      const running = all.reduce((sum, { places }) => sum + places.activeCount, 0);
      return { running, waiting: unanswered - running };
    },
    stop: async () => void (await Promise.all(all.map(({ pool }) => pool.destroy()))),
  };
}
