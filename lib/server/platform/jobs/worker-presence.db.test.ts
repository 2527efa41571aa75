import { execFileSync } from 'node:child_process';
import { describe, expect, it, onTestFinished } from 'vitest';
import { db } from '../db';
import { oldestWaitingSeconds } from './attempt-job';
import { countWorkers, showPresence } from './worker-presence';

const PATIENT = { timeout: 30_000 };

function startWorker(longestSilenceMs?: number) {
  const shutdown = new AbortController();
  const worker = { connections: 0, stop: () => (shutdown.abort(), showing) };
  const showing = showPresence(shutdown.signal, () => worker.connections++, longestSilenceMs);
  onTestFinished(worker.stop);
  return worker;
}

/** Blocks this process, as a job that computes does, and counts the workers from another meanwhile. */
function countWhileBlocked(until: number): number {
  const script = `const client = new (require('pg').Client)(process.env.DATABASE_URL);
    (async () => {
      await client.connect();
      let count;
      for (let looks = 0; looks < 150 && count !== ${until}; looks++) {
        await client.query('SELECT pg_sleep(0.2)');
        count = (await client.query(\`SELECT FROM pg_locks JOIN pg_database d ON d.oid = database
          WHERE locktype = 'advisory' AND datname = current_database()\`)).rowCount;
      }
      process.stdout.write(String(count));
      await client.end();
    })()`;
  return Number(execFileSync(process.execPath, ['-e', script]));
}

describe('a worker', () => {
  it('counts from its start to its stop, also while it is too busy to speak', async () => {
    expect(await countWorkers()).toBe(0);
    const [first] = [startWorker(), startWorker()];
    await expect.poll(countWorkers, PATIENT).toBe(2);
    expect(countWhileBlocked(2)).toBe(2);
    await first.stop();
    await expect.poll(countWorkers, PATIENT).toBe(1);
  });

  it('stops counting when it stays frozen, and counts again when it thaws', async () => {
    const worker = startWorker(1000);
    await expect.poll(() => worker.connections, PATIENT).toBeGreaterThan(0);
    expect(countWhileBlocked(0)).toBe(0);
    await expect.poll(countWorkers, PATIENT).toBe(1);
  });
});

it('gives the age of the oldest job that nobody is running', async () => {
  const job = (status: 'queued' | 'running' | 'failed', hoursAgo: number) => {
    const createdAt = new Date(Date.now() - hoursAgo * 3_600_000);
    return db().job.create({ data: { kind: 'test', input: {}, status, createdAt } });
  };
  const hours = async () => Math.round((await oldestWaitingSeconds()) / 3600);
  await job('failed', 9);
  expect(await oldestWaitingSeconds()).toBe(0);
  await job('queued', 2);
  expect(await hours()).toBe(2);
  await job('running', 5);
  expect(await hours()).toBe(5);
});
