// How many connections each of a server's processes opens. docs/operations.md gives the sums.
import { log } from '../log';
import { withConnection } from './postgres/connect';

export const POOL_SIZES = { usual: 16, task: 4, probes: 2 };

/** Pages, API routes and the worker have a usual pool each. */
const POOLED = 3 * POOL_SIZES.usual + POOL_SIZES.probes;
/** The locks of six jobs, the worker's sign of life, its housekeeping, and the launcher. */
const SINGLE = 10;

/** The most that one server opens. A task may hold a lock on a connection beside its pool. */
export function mostConnections(taskProcesses: number): number {
  const forLiveSteps = Math.ceil(taskProcesses / 2);
  return POOLED + SINGLE + (taskProcesses + forLiveSteps) * (POOL_SIZES.task + 1);
}

/** Only a warning, because a small team's server stays far below its most. */
export async function warnOfFewConnections(url: string, taskProcesses: number): Promise<void> {
  const { rows } = await withConnection(url, (client) =>
    client.query<{ allowed: number }>(
      `SELECT current_setting('max_connections')::int
            - current_setting('superuser_reserved_connections')::int AS allowed`,
    ),
  );
  const needed = mostConnections(taskProcesses);
  for (const { allowed } of rows) {
    if (allowed >= needed) continue;
    log.warn(
      { allowed, needed },
      'Postgres allows fewer connections than this server can open under load; lower FAULTLINE_TASK_PROCESSES, raise max_connections or use a pooler',
    );
  }
}
