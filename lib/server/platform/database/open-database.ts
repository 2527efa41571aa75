import type pg from 'pg';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { dataFolder, refuseRootInOthersFolder } from '../data-folder';
import { disconnect } from '../db';
import { errorCode } from '../system-error';
import { migrate } from './migrate';
import { outageRefusal } from './outage';
import { connect } from './postgres/connect';
import { OLDEST_POSTGRES } from './postgres/find-programs';
import { holdPrivatePostgres } from './postgres/private-postgres';

export type OpenDatabase = {
  url: string;
  /** Present for the data folder's own Postgres. It ends if that Postgres dies. */
  session?: pg.Client;
  release(): Promise<void>;
};

async function checkExternalDatabase(url: string): Promise<void> {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new Refusal(
      'invalid',
      'DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/NAME.',
    );
  }
  const client = await connect(url).catch((error: unknown) => {
    throw new Refusal(
      'unavailable',
      `Cannot reach the database in DATABASE_URL: ${errorMessage(error) || errorCode(error)}. Check that it is running, or unset DATABASE_URL to use a private one.`,
    );
  });
  const { rows } = await client
    .query<{ major: number; encoding: string }>(
      `SELECT current_setting('server_version_num')::int / 10000 AS major,
              current_setting('server_encoding') AS encoding`,
    )
    .finally(() => client.end());
  for (const { major, encoding } of rows) {
    if (major >= OLDEST_POSTGRES && encoding === 'UTF8') continue;
    throw new Refusal(
      'unavailable',
      `DATABASE_URL names a ${encoding} database on Postgres ${major}. Faultline needs UTF8, on Postgres ${OLDEST_POSTGRES} or later.`,
    );
  }
}

/** The database at `externalUrl`, else the data folder's own. It is not migrated yet. */
export async function openDatabase(externalUrl: string | undefined): Promise<OpenDatabase> {
  if (externalUrl) {
    await checkExternalDatabase(externalUrl);
    return { url: externalUrl, release: () => Promise.resolve() };
  }
  return holdPrivatePostgres(dataFolder()).catch((error: unknown) => {
    if (!['EACCES', 'EROFS', 'ENOTDIR', 'EEXIST'].includes(errorCode(error) ?? '')) throw error;
    throw new Refusal(
      'unavailable',
      `Cannot use ${dataFolder()} as the data folder (${errorMessage(error)}). Set FAULTLINE_DATA to a folder that you can write to.`,
    );
  });
}

const SIGNAL_STATUS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };

/** Like `withDatabase`, but leaves the schema as it finds it. */
export async function withDatabaseAsFound<T>(work: (url: string) => Promise<T>): Promise<T> {
  const externalUrl = process.env.DATABASE_URL;
  const opening = openDatabase(externalUrl);
  let released: Promise<void> | undefined;
  const release = () => (released ??= opening.then((database) => database.release()));

  // Postgres is not in our process group, so Ctrl-C alone would leave it running.
  const interrupted = (signal: keyof typeof SIGNAL_STATUS) =>
    void release().finally(() => process.exit(SIGNAL_STATUS[signal]));
  for (const signal of Object.keys(SIGNAL_STATUS)) {
    // A command that listens for the signal itself winds down in its own way.
    if (!process.listenerCount(signal)) process.on(signal, interrupted);
  }

  try {
    const { url } = await opening;
    process.env.DATABASE_URL = url;
    return await work(url);
  } catch (error) {
    throw outageRefusal(error) ?? error;
  } finally {
    await disconnect();
    if (!externalUrl) delete process.env.DATABASE_URL;
    await release();
    for (const signal of Object.keys(SIGNAL_STATUS)) process.off(signal, interrupted);
  }
}

/** Runs a command's work against a migrated database, whether or not the server is running. */
export async function withDatabase<T>(work: () => Promise<T>): Promise<T> {
  await refuseRootInOthersFolder();
  return withDatabaseAsFound(async (url) => {
    await migrate(url);
    return work();
  });
}
