import pg from 'pg';
import { clientSettings, prepareSession } from './settings';

/** One connection outside the pool, for locks and schema changes. The caller ends it. */
export async function connect(url: string): Promise<pg.Client> {
  const client = new pg.Client(clientSettings(url));
  // A lost connection also fails the query under way; with no listener it would end the process.
  client.on('error', () => undefined);
  await client.connect();
  await prepareSession(client).catch(async (error: unknown) => {
    await client.end();
    throw error;
  });
  return client;
}

export async function withConnection<T>(
  url: string,
  work: (client: pg.Client) => Promise<T>,
): Promise<T> {
  const client = await connect(url);
  try {
    return await work(client);
  } finally {
    await client.end();
  }
}

/**
 * Runs `work` beside an open transaction that only holds advisory locks. They are released when
 * `work` ends or this process dies. Give it `directUrl()`, so that long work takes none of a pooler's
 * few connections. The keepalives let Postgres notice a vanished machine within half a minute.
 *
 * Send the locking statements without parameters. After a statement that has some, Postgres keeps
 * its snapshot, and could not vacuum for as long as `work` takes.
 */
export function withLockingTransaction<T>(
  url: string,
  work: (client: pg.Client) => Promise<T>,
): Promise<T> {
  return withConnection(url, async (client) => {
    await client.query(`BEGIN ISOLATION LEVEL READ COMMITTED;
      SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL tcp_keepalives_idle = 15;
      SET LOCAL tcp_keepalives_interval = 5; SET LOCAL tcp_keepalives_count = 3`);
    return work(client);
  });
}

/** Takes a lock for as long as the connection lasts, unless another connection holds it. */
export async function tryLock(client: pg.ClientBase, key: number): Promise<boolean> {
  const { rows } = await client.query<{ held: boolean }>(
    'SELECT pg_try_advisory_lock($1) AS held',
    [key],
  );
  return rows[0]?.held ?? false;
}

/** The same server's database called `name`. */
export function siblingUrl(url: string, name: string): string {
  const sibling = new URL(url);
  sibling.pathname = `/${name}`;
  return sibling.href;
}
