import { setTimeout as sleep } from 'node:timers/promises';
import { errorMessage, isRefusal, Refusal } from '@/lib/core/errors';
import { isDatabaseDown, outageRefusal } from '../database/outage';
import { db, json, type Prisma, type Row } from '../db';
import { log } from '../log';
import type { JobKind, RunningJob } from './define-job';
import { withJobLock } from './job-lock';

/** A job that keeps killing its worker, say by running out of memory, must not do so for ever. */
export const MAX_ATTEMPTS = 3;
const HEARTBEAT_MS = 400;

export type Progress = Pick<Row.Job, 'done' | 'total' | 'message'>;
type Change = Prisma.JobUpdateManyMutationInput;

export const isFinished = (job: Row.Job): boolean => !['queued', 'running'].includes(job.status);

/** Postgres cannot hold U+0000, and a message may quote a user's file. */
const storable = (text: string) => text.replaceAll('\0', '\uFFFD');
const ended = (change: Change): Change => ({ ...change, finishedAt: new Date() });

function failure(row: Row.Job, error: unknown): Change {
  if (!isRefusal(error)) log.error({ job: row.id, kind: row.kind, error }, 'job failed');
  const message = errorMessage(outageRefusal(error) ?? error).trim();
  return ended({ status: 'failed', error: storable(message.slice(0, 2000)) });
}

async function run(
  row: Row.Job,
  kind: JobKind | undefined,
  lockLost: AbortSignal,
  shutdown: AbortSignal,
): Promise<void> {
  const attempt = row.attempts + 1;
  const save = async (data: Change) =>
    (
      await db().job.updateManyAndReturn({
        where: { id: row.id, attempts: attempt, status: 'running' },
        data,
        select: { cancelRequested: true },
      })
    )[0];
  const cancel = new AbortController();
  const over = new AbortController();
  const progress: Partial<Progress> = {};
  const job: RunningJob = {
    id: row.id,
    projectId: row.projectId,
    userId: row.userId,
    attempt,
    signal: AbortSignal.any([cancel.signal, lockLost, shutdown]),
    progress(done, total, message) {
      Object.assign(progress, { done, total, message: message && storable(message) });
    },
  };

  async function beat() {
    while (await sleep(HEARTBEAT_MS, true, { signal: over.signal }).catch(() => false)) {
      // A missed beat does no harm. A row that has gone means that its project was deleted.
      const saved = await save({ ...progress, heartbeatAt: new Date() }).catch(() => null);
      if (saved === undefined || saved?.cancelRequested) cancel.abort();
    }
  }

  async function outcome(): Promise<Change> {
    try {
      if (!kind) throw new Refusal('internal', `This version cannot run "${row.kind}" jobs.`);
      const result = await kind.run(job, row.input);
      return ended({ status: 'succeeded', result: result == null ? undefined : json(result) });
    } catch (error) {
      if (cancel.signal.aborted) return ended({ status: 'cancelled' });
      if (shutdown.aborted) return { status: 'queued', attempts: row.attempts, heartbeatAt: null };
      if (lockLost.aborted || isDatabaseDown(error)) return { status: 'queued', heartbeatAt: null };
      return failure(row, error);
    }
  }

  const beating = beat();
  const change = await outcome();
  over.abort();
  await beating;
  await save({ ...progress, ...change }).catch((error: unknown) => {
    if (isDatabaseDown(error)) throw error;
    return save(failure(row, error));
  });
}

/** Runs an unfinished job once, unless someone else is running it. `shutdown` puts it back. */
export function attemptJob(
  id: string,
  kinds: JobKind[],
  shutdown = new AbortController().signal,
): Promise<boolean> {
  return withJobLock(id, async (lost) => {
    const row = await db().job.findUnique({ where: { id } });
    if (!row || isFinished(row)) return;
    const change = (data: Change) =>
      db().job.updateMany({ where: { id, status: row.status }, data });
    if (row.cancelRequested) {
      await change(ended({ status: 'cancelled' }));
    } else if (row.attempts >= MAX_ATTEMPTS) {
      const error = `The job was cut short ${MAX_ATTEMPTS} times, by a crash or a lack of memory. Start it again, with less at once if you can.`;
      await change(ended({ status: 'failed', error }));
    } else {
      const started = await change({
        status: 'running',
        attempts: row.attempts + 1,
        heartbeatAt: new Date(),
      });
      const kind = kinds.find((each) => each.kind === row.kind);
      if (started.count) await run(row, kind, lost, shutdown);
    }
  });
}
