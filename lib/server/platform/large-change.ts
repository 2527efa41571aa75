import { Refusal } from '@/lib/core/errors';
import { atomically } from './atomically';
import { loadProject, type ProjectContext } from './context';
import { withLockingTransaction } from './database/postgres/connect';
import { db, directUrl, transaction, type Db } from './db';
import { createPacer } from './jobs/give-way';
import { log } from './log';

/*
 * A change that can reach every run of a project must not hold them all at once. Its operation only
 * records it, in the transaction that decides it. It is then made a few runs at a time, each part
 * committing with a note of how far it has come, so that another process can carry on after a crash.
 *
 * Such operations take turns in a project, and whoever gets the turn first finishes what was left.
 * The turn is a lock that no reviewer asks for.
 */

const TURN_LOCK = 0x7475726e;

/** The first part has the fewest ids. Later ones grow for as long as they stay this short. */
export const PART = { fewest: 50, most: 400, ms: 40 };

/** Whoever asked for the change, in the transaction of one part. */
export type ChangeScope = Pick<ProjectContext, 'db' | 'project' | 'roles' | 'userId'>;

type Apply<Input, Result> = (scope: ChangeScope, input: Input, ids: number[]) => Promise<Result>;

const kinds = new Map<string, Apply<never, unknown>>();

/** Makes the rest of the project's change, if it has one. Returns what each part returned. */
async function finishChange(projectId: number): Promise<unknown[]> {
  const where = { projectId };
  const change = await db().largeChange.findUnique({ where });
  if (!change) return [];
  const apply = kinds.get(change.kind);
  if (!apply) {
    throw new Refusal(
      'unavailable',
      'A change to this project was cut short. A running server finishes it; try again after that.',
    );
  }
  const { userId, roles, input } = change;
  const project = await loadProject(db(), projectId);
  const left = change.ids.filter((id) => id > change.doneUpTo);
  const results: unknown[] = [];
  const giveWay = createPacer();
  for (let size = PART.fewest, { doneUpTo } = change; left.length > 0;) {
    const ids = left.splice(0, size);
    const last = Math.max(...ids);
    const began = performance.now();
    const result = await atomically(async (tx) => {
      const noted = { where: { projectId, doneUpTo } };
      const { count } = await (left.length
        ? tx.largeChange.updateMany({ ...noted, data: { doneUpTo: last } })
        : tx.largeChange.deleteMany(noted));
      // The turn goes with its connection, which can break while this process lives on.
      if (!count) {
        throw new Refusal('unavailable', 'An earlier change is still being made. Try again.');
      }
      return apply({ db: tx, project, roles, userId }, input as never, ids);
    });
    results.push(result);
    doneUpTo = last;
    const fitting = Math.round(size * Math.min(2, PART.ms / (performance.now() - began)));
    size = Math.max(PART.fewest, Math.min(PART.most, fitting));
    if (left.length) await giveWay();
  }
  return results;
}

/** The operation has committed by now, so a failure must not read as if nothing had happened. */
function finishOwnChange(projectId: number): Promise<unknown[]> {
  return finishChange(projectId).catch((error: unknown) => {
    log.error({ error, projectId }, 'large change cut short');
    throw new Refusal(
      'unavailable',
      'Your change is saved, but has not reached every run yet. The server will finish it, so do not make it again.',
    );
  });
}

/**
 * Returns the function by which an operation that has the turn records one change. That in turn
 * returns the function that makes it, to be called after the commit.
 *
 * Reviews go on meanwhile, so `apply` locks its runs and judges each as it then stands. `input` is
 * stored as JSON. `lib/server/serve/jobs.ts` must import the module that calls this.
 */
export function defineLargeChange<Input extends object, Result = void>(
  kind: string,
  apply: Apply<Input, Result>,
): (scope: ChangeScope, input: Input, ids: number[]) => Promise<() => Promise<Result[]>> {
  kinds.set(kind, apply);
  return async ({ db: tx, project, userId, roles }, input, ids) => {
    if (ids.length) {
      const rising = [...new Set(ids)].sort((a, b) => a - b);
      await tx.$executeRaw`
        INSERT INTO "LargeChange" ("projectId", kind, input, "userId", roles, ids)
        VALUES (${project.id}, ${kind}, ${JSON.stringify(input)}::jsonb, ${userId},
          ${roles}::text[]::"Role"[], ${rising}::int[])`;
    }
    return () => finishOwnChange(project.id) as Promise<Result[]>;
  };
}

/** Runs `work` in the project's turn. No change is half made when it starts, or when this resolves. */
export function inTurn<T>(projectId: number, work: () => Promise<T>): Promise<T> {
  return withLockingTransaction(directUrl(), async (client) => {
    await client.query(`SELECT pg_advisory_xact_lock(${TURN_LOCK}, ${projectId})`);
    await finishChange(projectId);
    const result = await work();
    await finishOwnChange(projectId);
    return result;
  });
}

/**
 * Runs `work` in a transaction that finds no change half made. By default none starts before it
 * ends. A transaction that reads a snapshot needs no such lock, and passes its own way to `begin`.
 */
export async function betweenChanges<T>(
  projectId: number,
  work: (tx: Db) => Promise<T>,
  begin = <R>(inside: (tx: Db) => Promise<R>): Promise<R> =>
    transaction(async (tx) => {
      await tx.$executeRaw`SELECT pg_advisory_xact_lock_shared(${TURN_LOCK}::int, ${projectId}::int)`;
      return inside(tx);
    }),
): Promise<T> {
  for (;;) {
    const done = await begin(async (tx) =>
      (await isChanging(tx, projectId)) ? null : { result: await work(tx) },
    );
    if (done) return done.result;
    await inTurn(projectId, async () => undefined);
  }
}

export async function isChanging(tx: Db, projectId: number): Promise<boolean> {
  return (await tx.largeChange.count({ where: { projectId } })) > 0;
}

export async function changesAreUnfinished(): Promise<boolean> {
  return (await db().largeChange.count()) > 0;
}

/** Finishes the changes whose processes have died. One that fails holds up no other project's. */
export async function finishAbandonedChanges(): Promise<void> {
  const changes = await db().largeChange.findMany({ select: { projectId: true } });
  await Promise.all(
    changes.map(({ projectId }) =>
      withLockingTransaction(directUrl(), async (client) => {
        const free = `SELECT WHERE pg_try_advisory_xact_lock(${TURN_LOCK}, ${projectId})`;
        if ((await client.query(free)).rowCount) await finishChange(projectId);
      }),
    ),
  );
}
