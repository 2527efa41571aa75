import path from 'node:path';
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
  const pool = new Tinypool({
    filename,
    runtime: 'child_process',
    serialization: 'advanced',
    execArgv: [`--max-old-space-size=${megabytes}`],
    env: process.env as Record<string, string>,
    minThreads: 1,
    maxThreads: processes,
    idleTimeout: IDLE_MS,
  });
  pool.on('error', (error) => log.error({ error }, 'an idle task process ended'));

  async function run(request: TaskRequest): Promise<TaskReply> {
    const signal = AbortSignal.timeout(seconds * 1000);
    try {
      return await pool.run(request, { signal });
    } catch (error) {
      log.error({ task: request.name, error }, signal.aborted ? 'task timed out' : 'task died');
      throw new Refusal(
        'unavailable',
        signal.aborted
          ? `This took more than the server's limit of ${seconds} s, so it was stopped. Try it on fewer runs, or ask the operator to raise FAULTLINE_TASK_SECONDS.`
          : `The process doing this ended, most likely at its memory limit of ${megabytes} MB. Try again, and if it fails again, ask the operator to raise FAULTLINE_TASK_MEGABYTES.`,
      );
    }
  }

  // The time limit starts once a task has a place. One person gets at most half of the places.
  const places = pLimit(processes);
  const shares = new Map<string, { limit: LimitFunction; tasks: number }>();
  let unanswered = 0;

  return {
    async send(request) {
      const person = request.actor.kind === 'user' ? request.actor.id : '';
      const share = shares.get(person) ?? { limit: pLimit(Math.ceil(processes / 2)), tasks: 0 };
      shares.set(person, share);
      share.tasks++;
      unanswered++;
      try {
        return await share.limit(() => places(run, request));
      } finally {
        unanswered--;
        if (--share.tasks === 0) shares.delete(person);
      }
    },
    count: () => ({ running: places.activeCount, waiting: unanswered - places.activeCount }),
    stop: () => pool.destroy(),
  };
}
