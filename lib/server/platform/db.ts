import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { Prisma, PrismaClient } from './generated/client';

export { Prisma };
export type * as Row from './generated/client';

/** The client, or a transaction on it. */
export type Db = Prisma.TransactionClient;

interface Connection {
  pool: pg.Pool;
  client: PrismaClient;
  /** The pool's open connections, by the id of their server process. */
  sessions: Map<unknown, pg.PoolClient>;
}

// Next bundles one copy of Prisma for pages and one for routes, and a client takes only its own
// copy's SQL fragments. So each copy has a connection, which outlasts reloads in development.
const shared = globalThis as { faultlineConnections?: Map<unknown, Connection> };
const connections = (shared.faultlineConnections ??= new Map<unknown, Connection>());

export function databaseUrl(): string {
  const url = process.env.DATABASE_URL;
  if (!url) throw new Error('DATABASE_URL is not set. Start with `faultline serve`.');
  return url;
}

function connection(): Connection {
  const existing = connections.get(Prisma.Sql);
  if (existing) return existing;
  const pool = new pg.Pool({
    connectionString: databaseUrl(),
    max: 16,
    // People pause for longer than the default 10 s, and a new connection costs more than a submit.
    idleTimeoutMillis: 600_000,
    connectionTimeoutMillis: 20_000,
    // Prisma's adapter sends and reads times as UTC whatever the server's own zone.
    options: '-c TimeZone=UTC -c jit=off',
  });
  // A connection that drops is replaced, and the query that was using it reports the failure.
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', () => undefined));
  const sessions: Connection['sessions'] = new Map();
  pool.on('connect', (session) => sessions.set(Reflect.get(session, 'processID'), session));
  pool.on('remove', (session) => sessions.delete(Reflect.get(session, 'processID')));
  const client = new PrismaClient({ adapter: new PrismaPg(pool) });
  connections.set(Prisma.Sql, { pool, client, sessions });
  return { pool, client, sessions };
}

export function db(): PrismaClient {
  return connection().client;
}

/** For what Prisma cannot do: COPY and cursors. */
export function pool(): pg.Pool {
  return connection().pool;
}

export function transaction<T>(work: (tx: Db) => Promise<T>): Promise<T> {
  return db().$transaction(work, { maxWait: 20_000, timeout: 300_000 });
}

/** The connection under a transaction, for a COPY inside it. A pooler in between can hide it. */
export async function sessionOf(tx: Db): Promise<pg.PoolClient | undefined> {
  const [row] = await tx.$queryRaw<{ pid: number }[]>`SELECT pg_backend_pid() AS pid`;
  return connection().sessions.get(row?.pid);
}

export async function disconnect(): Promise<void> {
  const open = [...connections.values()];
  connections.clear();
  for (const current of open) {
    await current.client.$disconnect();
    await current.pool.end();
  }
}

/** Typed data as a value for a Json column. Prisma's own type refuses optional properties. */
export function json(value: object): Prisma.InputJsonValue {
  return value as Prisma.InputJsonValue;
}
