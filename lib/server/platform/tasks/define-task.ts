// A task is work that someone is waiting for, done outside the web process so that nobody else waits.
import { Refusal } from '@/lib/core/errors';
import type { Actor } from '../context';
import { toRefusal } from '../http/responses';

export interface TaskRequest {
  name: string;
  actor: Actor;
  input: unknown;
  /**
   * A task that builds on what the last one left in memory must go to the same process, or its cost
   * would grow with the run. The tasks of one series do, and its process runs no other kind of task.
   */
  series?: string;
  /** If it is stopped, nothing can have been half done. */
  onlyReads?: boolean;
}

export type TaskReply =
  { output: unknown } | { refusal: Pick<Refusal, 'code' | 'message' | 'details'> };

export type SendTask = (request: TaskRequest) => Promise<TaskReply>;

// The web process starts the pool, and Next's bundles each have their own copy of this module.
const shared = globalThis as { faultlineSendTask?: SendTask };

export function sendTasksTo(send: SendTask | undefined): void {
  shared.faultlineSendTask = send;
}

export function inWebProcess(): boolean {
  return shared.faultlineSendTask !== undefined;
}

type Task<Input, Output> = (actor: Actor, input: Input) => Promise<Output>;

const tasks = new Map<string, Task<never, unknown>>();

/**
 * Called in the web process, the function that this returns runs in a task process. Anywhere else
 * it runs on the spot. Its input and output are copied between processes, so they must be plain data.
 */
export function defineTask<Input, Output>(
  name: string,
  run: Task<Input, Output>,
  traitsOf?: (input: Input) => Pick<TaskRequest, 'series' | 'onlyReads'>,
): Task<Input, Output> {
  tasks.set(name, run);
  return async (actor, input) => {
    if (!shared.faultlineSendTask) return run(actor, input);
    const reply = await shared.faultlineSendTask({ name, actor, input, ...traitsOf?.(input) });
    if ('output' in reply) return reply.output as Output;
    throw new Refusal(reply.refusal.code, reply.refusal.message, reply.refusal.details);
  };
}

/** What a task process does with each request. */
export async function answerTask({ name, actor, input }: TaskRequest): Promise<TaskReply> {
  try {
    const run = tasks.get(name);
    if (!run) throw new ReferenceError(`No task process has loaded the task ${name}.`);
    return { output: await run(actor, input as never) };
  } catch (error) {
    const { code, message, details } = toRefusal(error);
    return { refusal: { code, message, details } };
  }
}

/** The most characters of a run that the web process reads at once. They take a few milliseconds. */
export const QUICK_SIZE = 1_000_000;

const TOO_HEAVY = 'TooHeavyForWebProcess';

/**
 * Call this before work that grows with a run or a project. If a quick operation gets here in the
 * web process, its transaction is rolled back and it starts again in a task process.
 */
export function leaveWebProcess(): void {
  if (inWebProcess()) throw Object.assign(new Error(TOO_HEAVY), { name: TOO_HEAVY });
}

export function isTooHeavy(error: unknown): boolean {
  return error instanceof Error && error.name === TOO_HEAVY;
}
