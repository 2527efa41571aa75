import type pg from 'pg';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { dataFolder } from './folder/paths';
import { connect } from './postgres/connect';
import { OLDEST_POSTGRES } from './postgres/find-programs';
import { holdPrivatePostgres } from './postgres/private-postgres';
import { errorCode } from './system-error';

export type OpenDatabase = {
  url: string;
  /** Present for the data folder's own Postgres. It ends if that Postgres dies. */
  session?: pg.Client;
  release(): Promise<void>;
};

async function checkOutside(url: string): Promise<void> {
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

/** The database at `outsideUrl`, else the data folder's own. It is not migrated yet. */
export async function openDatabase(outsideUrl: string | undefined): Promise<OpenDatabase> {
  if (outsideUrl) {
    await checkOutside(outsideUrl);
    return { url: outsideUrl, release: () => Promise.resolve() };
  }
  return holdPrivatePostgres(dataFolder()).catch((error: unknown) => {
    if (!['EACCES', 'EROFS', 'ENOTDIR', 'EEXIST'].includes(errorCode(error) ?? '')) throw error;
    throw new Refusal(
      'unavailable',
      `Cannot use ${dataFolder()} as the data folder (${errorMessage(error)}). Set FAULTLINE_DATA to a folder that you can write to.`,
    );
  });
}
