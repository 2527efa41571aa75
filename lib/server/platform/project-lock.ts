import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '@/lib/core/errors';
import type { Role } from '@/lib/core/protocol/permissions';
import { loadProject, type Project, type ProjectContext } from './context';
import type { Db, Row } from './db';

/*
 * Each project has a lock that stops its rules changing during a write. Ordinary writes share it, so
 * submits and claims do not wait for each other. A write that changes the rules (the policy, the
 * taxonomy, roles) holds it alone for a moment: it waits for the writes under way, and later ones
 * read its result. It is an advisory lock because those are granted in order of arrival, whereas a
 * stream of submits could keep a row's shared lock for ever.
 *
 * Share it first in a transaction, before any row.
 */

const RULES_LOCK = 0x72756c65;

type ProjectWithRoles = Row.Project & { roles: Role[] | null };

/** Shares the lock if asked to, then reads the project and a person's roles, in one round trip. */
export async function readMembership(
  db: Db,
  slug: string,
  userId: string | null,
  shareLock: boolean,
): Promise<ProjectWithRoles | undefined> {
  const mode = shareLock ? 'shared' : null;
  const [row] = await db.$queryRaw<ProjectWithRoles[]>`
    SELECT (project).*, roles FROM read_membership(${slug}, ${userId}, ${RULES_LOCK}::int, ${mode})`;
  return row;
}

/** For a transaction that no operation opened. Returns the project as it stands until the commit. */
export async function holdProject(db: Db, project: Pick<Project, 'id'>): Promise<Project> {
  await db.$executeRaw`SELECT pg_advisory_xact_lock_shared(${RULES_LOCK}::int, ${project.id}::int)`;
  return loadProject(db, project.id);
}

const FIRST_WAIT_MS = 50;
const LONGEST_WAIT_MS = 200;
const REST_FOR_WAIT = 4;
const GIVE_UP_MS = 120_000;

/**
 * Holds the lock alone until the commit. The caller has the project's turn, and calls this once its
 * slow work is done. Everyone queues behind whoever waits for the lock, so when a long write is
 * sharing it, this steps aside and asks again.
 */
export async function lockAlone({
  db,
  project,
}: Pick<ProjectContext, 'db' | 'project'>): Promise<void> {
  const giveUpAt = Date.now() + GIVE_UP_MS;
  for (
    let wait = FIRST_WAIT_MS;
    Date.now() < giveUpAt;
    wait = Math.min(2 * wait, LONGEST_WAIT_MS)
  ) {
    const [{ held }] = await db.$queryRaw<[{ held: boolean }]>`
      SELECT lock_within(${RULES_LOCK}::int, ${project.id}::int, ${wait}::int) AS held`;
    if (held) return;
    // Postgres looks for a deadlock only after a longer wait than these.
    const blocked = await db.$queryRaw<unknown[]>`
      SELECT 1 FROM pg_locks WHERE locktype = 'transactionid' AND NOT granted
        AND pg_backend_pid() = ANY(pg_blocking_pids(pid))`;
    if (blocked.length) throw new Error('Deadlock: another write waits for a row of this one.');
    await sleep(REST_FOR_WAIT * wait);
  }
  throw new Refusal(
    'unavailable',
    'A long write is under way in this project, so nothing was changed. Try again when it is done.',
  );
}
