import { setTimeout as sleep } from 'node:timers/promises';
import { db, type Row } from '../platform/db';
import { attemptJob, isFinished, type Progress } from '../platform/jobs/attempt-job';
import { JOB_KINDS } from './job-kinds';

const POLL_MS = 250;

/**
 * Runs a job in this process, or waits for the worker that got to it first.
 * Resolves to the finished row, whose status may be `failed`.
 */
export async function runJobNow(
  id: string,
  onProgress?: (progress: Progress) => void,
): Promise<Row.Job> {
  const read = () => db().job.findUniqueOrThrow({ where: { id } });
  const reporting =
    onProgress && setInterval(() => void read().then(onProgress, () => undefined), POLL_MS * 2);
  try {
    for (;;) {
      await attemptJob(id, JOB_KINDS);
      const job = await read();
      if (isFinished(job)) return job;
      await sleep(POLL_MS);
    }
  } finally {
    clearInterval(reporting);
  }
}
