import { PrismaPg } from '@prisma/adapter-pg';
import pLimit from 'p-limit';
import pg from 'pg';
import { POOL_SIZES } from './database/connection-budget';
import { clientSettings, prepareSession } from './database/postgres/settings';
import { Prisma, PrismaClient } from './generated/client';

export { Prisma };
export type * as Row from './generated/client';

/** The client, or a transaction on it. */
export type Db = Prisma.TransactionClient;

interface Connection {
  pool: pg.Pool;
  client: PrismaClient;
  /** The pool's open connections. */
  sessions: Set<pg.PoolClient>;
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

/** The same database with no pooler in between, for session settings and locks that are held long. */
export function directUrl(): string {
  return process.env.FAULTLINE_DIRECT_DATABASE_URL || databaseUrl();
}

interface PoolOptions {
  size: number;
  /** SET statements for each connection. A pooler would lose them, so such a pool goes around it. */
  settings?: string;
  /** Queries outside a transaction take turns, so that they use one of Postgres's cores. */
  oneAtATime?: boolean;
}

let poolOptions: PoolOptions = { size: POOL_SIZES.usual };

/** Call it before the first query. It does not reach the copies that Next bundles. */
export function configurePool(options: PoolOptions): void {
  poolOptions = options;
}

function takeTurns(pool: pg.Pool): void {
  const send = pool.query.bind(pool) as (...given: unknown[]) => Promise<unknown>;
  const inTurn = pLimit(1);
  Object.assign(pool, { query: (...given: unknown[]) => inTurn(send, ...given) });
}

function connection(): Connection {
  const existing = connections.get(Prisma.Sql);
  if (existing) return existing;
  const { size, settings, oneAtATime } = poolOptions;
  const pool = new pg.Pool({
    ...clientSettings(settings ? directUrl() : databaseUrl()),
    max: size,
    // People pause for longer than the default 10 s, and a new connection costs more than a submit.
    idleTimeoutMillis: 600_000,
    onConnect: (session) => prepareSession(session, settings),
  });
  if (oneAtATime) takeTurns(pool);
  // A connection that drops is replaced, and the query that was using it reports the failure.
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', () => undefined));
  const sessions: Connection['sessions'] = new Set();
  pool.on('connect', (session) => sessions.add(session));
  pool.on('remove', (session) => sessions.delete(session));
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

/** Over all of this process's pools, those of Next's bundles included. */
export function countConnections(): Record<'busy' | 'idle' | 'waiting', number> {
  const counts = { busy: 0, idle: 0, waiting: 0 };
  for (const each of connections.values()) {
    const { totalCount, idleCount, waitingCount } = each.pool;
    counts.busy += totalCount - idleCount;
    counts.idle += idleCount;
    counts.waiting += waitingCount;
  }
  return counts;
}

export function transaction<T>(work: (tx: Db) => Promise<T>): Promise<T> {
  return db().$transaction(work, { maxWait: 20_000, timeout: 300_000 });
}

/**
 * The connection under a transaction, for a COPY inside it. Prisma does not tell, and a pooler hides
 * the ids of Postgres's processes. So the transaction raises a notice, and we see where it arrives.
 */
export async function sessionOf(tx: Db): Promise<pg.PoolClient> {
  const mark = crypto.randomUUID();
  let found: pg.PoolClient | undefined;
  const listening = [...connection().sessions].map((session) => {
    const hear = ({ message }: { message?: string }) => {
      if (message === mark) found = session;
    };
    session.on('notice', hear);
    return () => session.off('notice', hear);
  });
  try {
    await tx.$executeRawUnsafe(`DO $$ BEGIN RAISE INFO '${mark}'; END $$`);
  } finally {
    for (const stop of listening) stop();
  }
  if (!found) throw new ReferenceError("The transaction is on none of the pool's connections.");
  return found;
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
