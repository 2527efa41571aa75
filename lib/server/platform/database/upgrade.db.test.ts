import { readFileSync } from 'node:fs';
import { afterEach, describe, expect, it } from 'vitest';
import { createDatabase } from '@/test/support/create-database';
import { tableContents } from '@/test/support/table-contents';
import { checkCredentials } from '../../accounts/passwords';
import { getAgreement } from '../../agreement';
import { createProject } from '../../projects';
import { restoreBackup, withVerifiedBackup } from '../backup/restore-backup';
import { userActor } from '../context';
import { disconnect } from '../db';
import { appliedMigrations, migrate, readMigrations } from './migrate';
import { withConnection } from './postgres/connect';

const FIXTURES = 'test/fixtures/first-schema';

async function expectUsable(url: string) {
  process.env.DATABASE_URL = url;
  expect(await withConnection(url, appliedMigrations)).toHaveLength(readMigrations().length);
  const lead = userActor((await checkCredentials('lead@example.test', 'a long password', ''))!);
  expect(await getAgreement(lead, { project: 'first' })).toMatchObject({
    pairs: 2,
    awaitingAdjudication: 1,
    step: { exact: { value: 0.5 } },
  });
  expect(await createProject(lead, { name: 'Second' })).toEqual({ slug: 'second' });
}

afterEach(disconnect);

describe('data written at the first schema', () => {
  it('keeps every row through an upgrade, and opens with the current code', async () => {
    const url = await createDatabase('empty');
    await migrate(url, readMigrations().slice(0, 1));
    await withConnection(url, (client) =>
      client.query(readFileSync(`${FIXTURES}/data.sql`, 'utf8')),
    );
    const before = await tableContents(url);

    await migrate(url);
    const after = await tableContents(url);
    for (const [table, rows] of Object.entries(before)) {
      expect(after[table] ?? [], table).toHaveLength(rows.length);
    }
    await expectUsable(url);
  });

  it.each(['empty', 'migrated'] as const)(
    'is restored from its backup to a database that is %s',
    async (state) => {
      const url = await createDatabase(state);
      await withVerifiedBackup(`${FIXTURES}/backup.zip`, (backup) => restoreBackup(url, backup));
      await expectUsable(url);
    },
  );
});
