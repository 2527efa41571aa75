import { setMaxListeners } from 'node:events';
import { outageRefusal } from '../database/outage';
import { log } from '../log';
import { pause } from '../pause';
import { isFirstUse } from '../rate-limit';
import { attemptJob, MAX_ATTEMPTS, unattendedJobs } from './attempt-job';
import type { JobKind, PeriodicTask } from './define-job';

/** An evaluation that waits on a model must not hold up an import. As many `slow` jobs run besides. */
const JOBS_AT_ONCE = 3;
const POLL_MS = 200;
const AFTER_ERROR_MS = 2000;
/** After this long with no job and nothing for a task to do, tasks look for work less often. */
const CALM_AFTER_MS = 30_000;
const CALM_LOOK_MS = 3000;

/** When the worker last had something to do. */
type Activity = { at: number };

function logged({ kind, run }: JobKind): JobKind {
  return {
    kind,
    run(job, input) {
      log.info({ job: job.id, kind, attempt: job.attempt }, 'job started');
      return run(job, input);
    },
  };
}

/** Every worker wakes at the same times, and the first to record a time runs the task. */
async function repeat(task: PeriodicTask, activity: Activity, signal: AbortSignal): Promise<void> {
  const period = task.everyMinutes * 60_000;
  let looked = 0;
  for (;;) {
    const due = (Math.floor(Date.now() / period) + 1) * period;
    if (!(await pause(due - Date.now(), signal))) return;
    try {
      if (task.hasWork) {
        if (due - activity.at > CALM_AFTER_MS && due - looked < CALM_LOOK_MS) continue;
        looked = due;
        if (!(await task.hasWork())) continue;
        activity.at = Date.now();
      }
      if (await isFirstUse(`task:${task.name}:${due}`, new Date(due + period))) await task.run();
    } catch (error) {
      log.error({ task: task.name, error: outageRefusal(error) ?? error }, 'task failed');
    }
  }
}

/** Runs jobs and periodic tasks until `signal` aborts. Any number of workers can share a database. */
export async function runWorker(
  kinds: JobKind[],
  tasks: PeriodicTask[],
  signal: AbortSignal,
): Promise<void> {
  // Each task listens for the signal, and Node warns of a leak at more than ten listeners.
  setMaxListeners(0, signal);
  const activity = { at: Date.now() };
  for (const task of tasks) void repeat(task, activity, signal);

  const slowKinds = kinds.filter(({ slow }) => slow).map(({ kind }) => kind);
  const ordinary = new Map<string, Promise<unknown>>();
  const slow = new Map<string, Promise<unknown>>();
  // Jobs that died together take their last attempts one by one, so that only the culprit fails.
  const onLastAttempt = new Set<typeof slow>();
  async function reportAndWait(error: unknown) {
    log.error({ error: outageRefusal(error) ?? error }, 'job queue error');
    await pause(AFTER_ERROR_MS, signal);
  }
  do {
    for (const { id, kind, attempts } of (await unattendedJobs().catch(reportAndWait)) ?? []) {
      const running = slowKinds.includes(kind) ? slow : ordinary;
      if (running.has(id) || running.size >= JOBS_AT_ONCE || signal.aborted) continue;
      const isLast = attempts === MAX_ATTEMPTS - 1;
      if (isLast && onLastAttempt.has(running)) continue;
      if (isLast) onLastAttempt.add(running);
      const attempt = attemptJob(id, kinds.map(logged), signal).catch(reportAndWait);
      running.set(
        id,
        attempt.finally(() => {
          running.delete(id);
          if (isLast) onLastAttempt.delete(running);
        }),
      );
    }
    if (ordinary.size) activity.at = Date.now();
  } while (await pause(POLL_MS, signal));
  await Promise.all([...ordinary.values(), ...slow.values()]);
}
