import { disconnect } from './db';
import { refuseRootInOthersFolder } from './folder/refuse-root';
import { migrate } from './migrations/migrate';
import { openDatabase } from './open-database';
import { outageRefusal } from './outage';

const SIGNAL_STATUS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 };

/** Like `withDatabase`, but leaves the schema as it finds it. */
export async function withDatabaseAsFound<T>(work: (url: string) => Promise<T>): Promise<T> {
  const outsideUrl = process.env.DATABASE_URL;
  const opening = openDatabase(outsideUrl);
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
    if (!outsideUrl) delete process.env.DATABASE_URL;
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
