// Every connection to Postgres, pooled or not, takes its settings from here.
import type pg from 'pg';

const SYSTEM_AUTHORITIES = /([?&])sslrootcert=system(?=&|$)/;
const LIBPQ_MEANINGS = /[?&]uselibpqcompat=true(?=&|$)/;
const CHECKED_MODES = /([?&]sslmode=)(prefer|require|verify-ca)(?=&|$)/;

/**
 * node-postgres 8 checks the server's certificate and name in every `sslmode`, and warns that its
 * next version will not, as libpq does not. Naming the full check keeps it, whatever the version.
 * It would also take libpq's `sslrootcert=system` for the name of a file.
 */
export function withFullTlsCheck(url: string): string {
  if (SYSTEM_AUTHORITIES.test(url)) {
    // The last `sslmode` counts, and libpq allows no other with the system's authorities.
    return `${url.replace(SYSTEM_AUTHORITIES, '$1')}&sslmode=verify-full`;
  }
  return LIBPQ_MEANINGS.test(url) ? url : url.replace(CHECKED_MODES, '$1verify-full');
}

/** The server's processes run in another folder than the command that starts them. */
export function withAbsoluteFiles(url: string): string {
  const folder = encodeURIComponent(`${process.cwd()}/`);
  const relativeFile = /[?&]ssl(?:rootcert|cert|key)=(?!\/|%2f|system(?:&|$)|&|$)/gi;
  return url.replace(relativeFile, (name) => name + folder);
}

export function clientSettings(url: string): pg.ClientConfig {
  return { connectionString: withFullTlsCheck(url), connectionTimeoutMillis: 20_000 };
}

/**
 * Prisma's adapter sends and reads times as ISO text in UTC, whatever the server's own zone.
 * Compiling costs more than any of our queries saves by it. The last statement makes Postgres end a
 * query whose client has died, which a Postgres on Windows cannot do.
 */
const SESSION = `SET TimeZone = 'UTC'; SET DateStyle = 'ISO, MDY'; SET jit = off;
  DO $$ BEGIN SET client_connection_check_interval = '1s';
  EXCEPTION WHEN invalid_parameter_value THEN NULL; END $$`;

/**
 * These are statements, because PgBouncer refuses start-up options. It carries the zone and the date
 * style to whichever of its own connections it lends us; `pooler.ts` sees to `jit`.
 */
export async function prepareSession(client: pg.ClientBase, more = ''): Promise<void> {
  await client.query(`${SESSION}; ${more}`);
}
