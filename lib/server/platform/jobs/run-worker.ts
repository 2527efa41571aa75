import { setTimeout as sleep } from 'node:timers/promises';
import PgBoss from 'pg-boss';
import { outageRefusal } from '../database/outage';
import { connect } from '../database/postgres/connect';
import { pool } from '../db';
import { log } from '../log';
import { attemptJob } from './attempt-job';
import { JOB_CHANNEL, type JobKind, type PeriodicTask } from './define-job';
import { unattendedJobs } from './job-lock';

const QUEUE = 'jobs';
/** An evaluation that waits on a model for an hour must not hold up an import. */
const JOBS_AT_ONCE = 3;
const SWEEP_MS = 2000;
/** pg-boss allows a delivery less than a day. The job's lock, not this, says who is running it. */
const DELIVERY = { retryLimit: 0, expireInHours: 23 };

const report = (error: unknown) =>
  log.error({ error: outageRefusal(error) ?? error }, 'job queue error');

function logged({ kind, run }: JobKind): JobKind {
  return {
    kind,
    run(job, input) {
      log.info({ job: job.id, kind, attempt: job.attempt }, 'job started');
      return run(job, input);
    },
  };
}

async function schedule(boss: PgBoss, tasks: PeriodicTask[]): Promise<void> {
  for (const task of tasks) {
    await boss.createQueue(task.name, { name: task.name, policy: 'short', retryLimit: 0 });
    await boss.schedule(task.name, task.cron);
    await boss.work(task.name, { pollingIntervalSeconds: 10 }, async () => {
      await task
        .run()
        .catch((error: unknown) => log.error({ task: task.name, error }, 'task failed'));
    });
  }
}

/** Calls `wake` for each new job until `signal` aborts. The sweep covers any gap in listening. */
async function listen(wake: () => void, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const client = await connect(process.env.DATABASE_URL ?? '').catch(() => null);
    if (client) {
      const end = () => void client.end();
      const ended = new Promise((resolve) => client.once('end', resolve));
      signal.addEventListener('abort', end);
      client.on('notification', wake);
      await client.query(`LISTEN ${JOB_CHANNEL}`).catch(end);
      if (signal.aborted) end();
      await ended;
      signal.removeEventListener('abort', end);
    }
    await sleep(SWEEP_MS, null, { signal }).catch(() => null);
  }
}

/**
 * Works until `signal` aborts. The Job table is the record and pg-boss the delivery: any job that
 * nobody is running is offered to the queue, be it new, orphaned by a crash or restored from a backup.
 */
export async function runWorker(
  kinds: JobKind[],
  tasks: PeriodicTask[],
  signal: AbortSignal,
): Promise<void> {
  const boss = new PgBoss({ db: { executeSql: (sql, values) => pool().query(sql, values) } });
  // The sweep meets the same outages, and reports them once rather than once a poll.
  boss.on('error', (error) => log.debug({ error }, 'job queue error'));
  await boss.start();
  await boss.createQueue(QUEUE, { name: QUEUE, policy: 'short', ...DELIVERY });
  await schedule(boss, tasks);

  const attempts = new Set<Promise<unknown>>();
  async function deliver([delivery]: PgBoss.Job<{ id: string }>[]) {
    if (!delivery || signal.aborted) return;
    const attempt = attemptJob(delivery.data.id, kinds.map(logged), signal).catch(report);
    attempts.add(attempt);
    await attempt;
    attempts.delete(attempt);
  }
  const workers = await Promise.all(
    Array.from({ length: JOBS_AT_ONCE }, () => boss.work(QUEUE, deliver)),
  );

  async function offerUnattended() {
    const ids = await unattendedJobs();
    for (const id of ids) await boss.send(QUEUE, { id }, { singletonKey: id });
    if (ids.length) workers.forEach((worker) => boss.notifyWorker(worker));
  }
  const listening = listen(() => void offerUnattended().catch(report), signal);
  do await offerUnattended().catch(report);
  while (await sleep(SWEEP_MS, true, { signal }).catch(() => false));

  await Promise.all([listening, ...attempts]);
  await boss.stop({ graceful: false, close: false }).catch(report);
}
