// What a connection pooler such as PgBouncer needs of us, and we of it.
import pg from 'pg';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { withConnection } from './postgres/connect';

const ROLE_SETTINGS_LOCK = 72707374;
/** Other clients of a busy pooler can hide its sharing from one look. */
const LOOKS = 5;

async function backendOf(client: pg.Client): Promise<number | undefined> {
  const { rows } = await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
  return rows[0]?.pid;
}

/**
 * Whether a pooler lends this client's Postgres session to others between transactions. One in
 * session mode does not, and is as good as a direct connection. One in statement mode is refused.
 */
export async function sharesSessions(
  setting: string,
  url: string,
  client: pg.Client,
): Promise<boolean> {
  const first = await backendOf(client);
  // Postgres tells a new client the id of its process, where a pooler makes one up.
  if (first === Reflect.get(client, 'processID')) return false;
  return withConnection(url, async (other) => {
    await other.query('BEGIN').catch((error: unknown) => {
      if (!/statement pooling/.test(errorMessage(error))) throw error;
      throw new Refusal(
        'invalid',
        `${setting} names a pooler in statement mode, which allows no transactions. Set its pool_mode to transaction or session.`,
      );
    });
    let shared = false;
    for (let look = 0; look < LOOKS && !shared; look++) {
      shared = (await backendOf(other)) === first || (await backendOf(client)) !== first;
      await other.query('COMMIT AND CHAIN');
    }
    await other.query('COMMIT');
    return shared;
  });
}

/** An advisory lock belongs to one database of one server, so not even a replica or a copy passes. */
export async function reachSameTables(one: pg.Client, other: pg.Client): Promise<boolean> {
  const take = 'SELECT pg_try_advisory_xact_lock(hashtext($1), hashtext(current_schema())) AS free';
  const key = [crypto.randomUUID()];
  await one.query('BEGIN');
  await one.query(take, key);
  const { rows } = await other.query<{ free: boolean | null }>(take, key);
  await one.query('COMMIT');
  return !rows[0]?.free;
}

/** A pooler does not carry `jit` between its connections, so it becomes our role's default here. */
export async function turnJitOffForRole(client: pg.Client): Promise<void> {
  await client.query(`BEGIN; SELECT pg_advisory_xact_lock(${ROLE_SETTINGS_LOCK})`);
  const { rows } = await client.query<{ name: string }>(
    `SELECT datname AS name FROM pg_database d WHERE datname = current_database() AND NOT EXISTS (
       SELECT FROM pg_db_role_setting JOIN pg_roles r ON r.oid = setrole
       WHERE setdatabase = d.oid AND rolname = session_user AND 'jit=off' = ANY(setconfig))`,
  );
  for (const { name } of rows) {
    await client.query(
      `ALTER ROLE SESSION_USER IN DATABASE ${pg.escapeIdentifier(name)} SET jit = off`,
    );
  }
  await client.query('COMMIT');
}
