import { getHeapStatistics } from 'node:v8';
import pg from 'pg';
import { errorMessage, isRefusal, Refusal } from '@/lib/core/errors';
import { formatBytes } from '@/lib/core/format';
import { holdBlobs } from '../blobs/removal';
import { isDatabaseDown, outageRefusal } from '../database/outage';
import { withLockingTransaction } from '../database/postgres/connect';
import { db, directUrl, json, pool, type Prisma, type Row } from '../db';
import { log } from '../log';
import { pause } from '../pause';
import type { JobKind, RunningJob } from './define-job';

/**
 * Whoever runs a job holds an advisory lock on it. Unlike a heartbeat, the lock is released the
 * moment its process dies, and is kept while a healthy process is too busy to report.
 */
const JOB_LOCKS = 72707;

/** Does nothing if another process is running the job. `lost` aborts if the connection breaks. */
function withJobLock(id: string, work: (lost: AbortSignal) => Promise<void>): Promise<void> {
  return withLockingTransaction(directUrl(), async (client) => {
    const { rowCount: locked } = await client.query(
      `SELECT WHERE pg_try_advisory_xact_lock(${JOB_LOCKS}, hashtext(${pg.escapeLiteral(id)}))`,
    );
    if (!locked) return;
    const lost = new AbortController();
    client.once('error', () => lost.abort());
    await holdBlobs(client);
    await work(lost.signal);
  });
}

/**
 * Unfinished jobs that nobody is running: new ones, those whose worker died and those restored from
 * a backup. One that a command queued in order to run it itself is left for 30 s.
 */
const UNATTENDED = `"Job"
  WHERE (status = 'running'
         OR status = 'queued' AND coalesce("heartbeatAt" < now() - interval '30 s', true))
    AND hashtext(id)::oid NOT IN (
      SELECT objid FROM pg_locks
      WHERE locktype = 'advisory' AND classid = ${JOB_LOCKS} AND objsubid = 2
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))`;

/** Oldest first. Each kind has its own limit, so that a long line of one hides no other. */
export async function unattendedJobs(): Promise<Pick<Row.Job, 'id' | 'kind' | 'attempts'>[]> {
  const { rows } = await pool().query<Pick<Row.Job, 'id' | 'kind' | 'attempts'>>(
    `SELECT id, kind, attempts FROM (
     SELECT id, kind, attempts, "createdAt",
       row_number() OVER (PARTITION BY kind ORDER BY "createdAt") AS place
     FROM ${UNATTENDED}
     ) waiting WHERE place <= 100 ORDER BY "createdAt"`,
  );
  return rows;
}

/** The age in seconds of the oldest job that nobody is running, or 0 if there is none. */
export async function oldestWaitingSeconds(): Promise<number> {
  const { rows } = await pool().query<{ seconds: number | null }>(
    `SELECT extract(epoch FROM now() - min("createdAt"))::float AS seconds FROM ${UNATTENDED}`,
  );
  return Math.max(0, rows[0]?.seconds ?? 0);
}

/** A job that keeps killing its worker, say by running out of memory, must not do so for ever. */
export const MAX_ATTEMPTS = 3;
const SAVE_PROGRESS_MS = 400;

export type Progress = Pick<Row.Job, 'done' | 'total' | 'message'>;
type Change = Prisma.JobUpdateManyMutationInput;

export const isFinished = (job: Pick<Row.Job, 'status'>): boolean =>
  !['queued', 'running'].includes(job.status);

/** Postgres cannot hold U+0000, and a message may quote a user's file. */
const storable = (text: string) => text.replaceAll('\0', '\uFFFD');
const ended = (change: Change): Change => ({ ...change, finishedAt: new Date() });

function failure(row: Row.Job, error: unknown): Change {
  if (!isRefusal(error)) log.error({ job: row.id, kind: row.kind, error }, 'job failed');
  const message = errorMessage(outageRefusal(error) ?? error).trim();
  return ended({ status: 'failed', error: storable(message.slice(0, 2000)) });
}

/** A process that runs out of memory ends at once, and cannot record why. */
function cutShortMessage({ message }: Row.Job): string {
  const heap = formatBytes(getHeapStatistics().heap_size_limit);
  const stage = message ? `, last at "${message}"` : '';
  return `The job was cut short ${MAX_ATTEMPTS} times${stage}. Unless the server was being stopped, it ran out of memory: the worker's heap is ${heap}. Start it again with less at once, or ask the operator for more memory and NODE_OPTIONS=--max-old-space-size=MEGABYTES.`;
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

  async function saveProgressAndWatchForCancel() {
    while (await pause(SAVE_PROGRESS_MS, over.signal)) {
      // A failed save does no harm. If the row is gone, the job's project was deleted.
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

  const watching = saveProgressAndWatchForCancel();
  const change = await outcome();
  over.abort();
  await watching;
  await save({ ...progress, ...change }).catch((error: unknown) => {
    if (isDatabaseDown(error)) throw error;
    return save(failure(row, error));
  });
}

/** Runs an unfinished job once, unless someone else is running it. `shutdown` queues it again. */
export function attemptJob(
  id: string,
  kinds: JobKind[],
  shutdown = new AbortController().signal,
): Promise<void> {
  return withJobLock(id, async (lost) => {
    const row = await db().job.findUnique({ where: { id } });
    if (!row || isFinished(row)) return;
    const change = (data: Change) =>
      db().job.updateMany({ where: { id, status: row.status }, data });
    if (row.cancelRequested) {
      await change(ended({ status: 'cancelled' }));
    } else if (row.attempts >= MAX_ATTEMPTS) {
      await change(ended({ status: 'failed', error: cutShortMessage(row) }));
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
