// Finds what is wrong with the operator's own database before any work starts, and names it.
import type pg from 'pg';
import { Refusal } from '@/lib/core/errors';
import { connectionAdvice } from './connection-advice';
import { reachSameTables, sharesSessions, turnJitOffForRole } from './pooler';
import { connect } from './postgres/connect';
import { OLDEST_POSTGRES } from './postgres/find-programs';

const DIRECT = 'FAULTLINE_DIRECT_DATABASE_URL';

async function withAddress(
  setting: string,
  url: string,
  work: (client: pg.Client) => Promise<void>,
): Promise<void> {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new Refusal('invalid', `${setting} must look like postgresql://USER:PASSWORD@HOST/NAME.`);
  }
  const client = await connect(url).catch((error: unknown) => {
    throw new Refusal('unavailable', connectionAdvice(setting, error));
  });
  await work(client).finally(() => client.end());
}

async function checkVersionAndEncoding(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ major: number; encoding: string }>(
    `SELECT current_setting('server_version_num')::int / 10000 AS major,
            current_setting('server_encoding') AS encoding`,
  );
  for (const { major, encoding } of rows) {
    if (major >= OLDEST_POSTGRES && encoding === 'UTF8') continue;
    throw new Refusal(
      'unavailable',
      `DATABASE_URL names a ${encoding} database on Postgres ${major}. Faultline needs UTF8, on Postgres ${OLDEST_POSTGRES} or later.`,
    );
  }
}

function checkDirectAddress(url: string, usual: pg.Client): Promise<void> {
  return withAddress(DIRECT, url, async (direct) => {
    if (await sharesSessions(DIRECT, url, direct)) {
      throw new Refusal(
        'invalid',
        `${DIRECT} names a pooler in transaction mode. Give it the host and port of Postgres itself, or of a pooler in session mode.`,
      );
    }
    if (!(await reachSameTables(direct, usual))) {
      throw new Refusal(
        'invalid',
        `${DIRECT} and DATABASE_URL lead to different databases. Both must reach the same database and schema on the same server, and not a replica.`,
      );
    }
  });
}

export function checkExternalDatabase(url: string, directUrl?: string): Promise<void> {
  return withAddress('DATABASE_URL', url, async (client) => {
    await checkVersionAndEncoding(client);
    const shared = await sharesSessions('DATABASE_URL', url, client);
    if (shared && !directUrl) {
      throw new Refusal(
        'invalid',
        `DATABASE_URL names a pooler in transaction mode. Jobs, heavy requests and backups need connections of their own, so also set ${DIRECT} to the same database on Postgres itself, such as postgresql://USER:PASSWORD@HOST:5432/NAME.`,
      );
    }
    if (directUrl) await checkDirectAddress(directUrl, client);
    if (shared) await turnJitOffForRole(client);
  });
}
