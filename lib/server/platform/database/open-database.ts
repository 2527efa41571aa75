import type pg from 'pg';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { dataFolder, refuseRootInOthersFolder } from '../data-folder';
import { directUrl, disconnect } from '../db';
import { errorCode } from '../system-error';
import { checkExternalDatabase } from './check-external';
import { migrate } from './migrate';
import { outageRefusal } from './outage';
import { holdPrivatePostgres } from './postgres/private-postgres';
import { withAbsoluteFiles } from './postgres/settings';

export type OpenDatabase = {
  url: string;
  /** Present for the data folder's own Postgres. It ends if that Postgres dies. */
  session?: pg.Client;
  release(): Promise<void>;
};

/** The database at `externalUrl`, else the data folder's own. It is not migrated yet. */
export async function openDatabase(externalUrl: string | undefined): Promise<OpenDatabase> {
  const direct = process.env.FAULTLINE_DIRECT_DATABASE_URL;
  if (externalUrl) {
    await checkExternalDatabase(externalUrl, direct);
    if (direct) process.env.FAULTLINE_DIRECT_DATABASE_URL = withAbsoluteFiles(direct);
    return { url: withAbsoluteFiles(externalUrl), release: () => Promise.resolve() };
  }
  if (direct) {
    throw new Refusal(
      'invalid',
      "FAULTLINE_DIRECT_DATABASE_URL is set, but DATABASE_URL is not. Set DATABASE_URL to the pooler's address, or unset both to use a private database.",
    );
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

/** Like `withDatabase`, but leaves the schema as it finds it. `work` is given the direct address. */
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
    return await work(directUrl());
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
