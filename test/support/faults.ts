import { execFileSync } from 'node:child_process';
import { connect } from '@/lib/server/platform/database/postgres/connect';
import {
  holdPrivatePostgres,
  runningPostmaster,
} from '@/lib/server/platform/database/postgres/private-postgres';

function processTable() {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' });
  return [...lines.matchAll(/^\s*(\d+)\s+(\d+)\s+(\S+)\s+(.*)$/gm)]
    .filter((match) => !match[3]?.startsWith('Z'))
    .map((match) => ({ pid: Number(match[1]), parent: Number(match[2]), command: match[4] ?? '' }));
}

export const childrenOf = (pid: number) => processTable().filter(({ parent }) => parent === pid);
export const stillRunning = (pids: number[]) =>
  processTable().filter(({ pid }) => pids.includes(pid));

/** A server's web process and worker. */
export function nodeChildren(server: { pid: number }) {
  return childrenOf(server.pid).filter(({ command }) => !/\/postgres -D /.test(command));
}

/** The task processes of a server's web process. */
export function taskProcesses(server: { pid: number }) {
  const web = nodeChildren(server).find(({ command }) => / web /.test(command))!;
  return childrenOf(web.pid).map(({ pid }) => pid);
}

function killAll(pids: number[]) {
  for (const pid of pids) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It ended by itself on losing its parent.
    }
  }
}

/** `kill -9` for the launcher, the web process and the worker at once. Postgres is left running. */
export function killServer(server: { pid: number }) {
  killAll([server.pid, ...nodeChildren(server).map(({ pid }) => pid)]);
}

/** Kills a server's worker, and holds the launcher still so that it starts no other until `work` ends. */
export async function withoutWorker(server: { pid: number }, work: () => Promise<void>) {
  const worker = nodeChildren(server).find(({ command }) => / worker$/.test(command))!;
  process.kill(server.pid, 'SIGSTOP');
  try {
    process.kill(worker.pid, 'SIGKILL');
    await work();
  } finally {
    process.kill(server.pid, 'SIGCONT');
  }
}

/** `kill -9` for a data folder's Postgres and all its backends. Returns the pid that it had. */
export function killPostgres(data: string) {
  const { pid } = runningPostmaster(data)!;
  killAll([pid, ...childrenOf(pid).map((child) => child.pid)]);
  return pid;
}

const PAUSE_LOCK = 4242;

/**
 * Holds each transaction that inserts a row matching its table's condition, so that a fault lands
 * in the middle of it however fast or slow the machine is.
 */
export function pauseInserts(url: string, conditions: Record<string, string>) {
  return pauseWrites(url, 'INSERT', conditions);
}

export async function pauseWrites(
  url: string,
  write: 'INSERT' | 'UPDATE' | 'DELETE',
  conditions: Record<string, string>,
) {
  const client = await connect(url);
  await client.query(`SELECT pg_advisory_lock(${PAUSE_LOCK});
    CREATE OR REPLACE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(${PAUSE_LOCK}); RETURN coalesce(NEW, OLD); END'`);
  for (const [table, condition] of Object.entries(conditions)) {
    await client.query(`CREATE OR REPLACE TRIGGER pause BEFORE ${write} ON "${table}"
      FOR EACH ROW WHEN (${condition}) EXECUTE FUNCTION pause()`);
  }
  const waiting = `FROM pg_locks WHERE objid = ${PAUSE_LOCK} AND NOT granted
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;
  return {
    held: async () => (await client.query(`SELECT ${waiting}`)).rowCount,
    /** Breaks the held transactions' connections, as the death of their process would. */
    cut: () => client.query(`SELECT pg_terminate_backend(pid) ${waiting}`),
    resume: () => client.end(),
  };
}

/** The address of the private Postgres that a running server has in this folder. */
export async function databaseUrl(data: string) {
  const { url, release } = await holdPrivatePostgres(data);
  await release();
  return url;
}
