import { once } from 'node:events';
import { chownSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { withConnection } from '@/lib/server/platform/database/postgres/connect';
import {
  holdPrivatePostgres,
  runningPostmaster,
} from '@/lib/server/platform/database/postgres/private-postgres';
import { PATIENT } from '../support/campaign';
import { createDatabase } from '../support/create-database';
import { faultline, spawnFaultline } from '../support/processes';
import { testFolder } from '../support/scratch';
import { tableContents } from '../support/table-contents';

const BACKUP = 'test/fixtures/first-schema/backup.zip';
const AGREEMENT = ['agreement', '--project', 'first', '--json'];

describe('the private database', () => {
  it('serves commands that start together on a new folder, and stops after the last', async () => {
    const env = { FAULTLINE_DATA: path.join(testFolder(), 'a new folder') };
    const results = await Promise.all([1, 2, 3].map(() => faultline(['restore', BACKUP], env)));
    expect(results.map(({ status }) => status).sort()).toEqual([0, 1, 1]);
    expect(results.filter(({ stderr }) => /already holds data/.test(stderr))).toHaveLength(2);
    expect(runningPostmaster(env.FAULTLINE_DATA)).toBeNull();
  });

  it("starts when a stale pid file names another program's process", async () => {
    const folder = testFolder();
    const pidFile = path.join(folder, 'postgres', 'postmaster.pid');
    const first = await holdPrivatePostgres(folder);
    const stale = readFileSync(pidFile, 'utf8').replace(/^\d+/, String(process.pid));
    await first.release();
    writeFileSync(pidFile, stale);

    const second = await holdPrivatePostgres(folder);
    await second.release();
    expect(second.url).toBe(first.url);
    expect(existsSync(pidFile)).toBe(false);
  });

  it.skipIf(process.platform !== 'linux')(
    'keeps a copy of a running folder apart from the original',
    async () => {
      const [folder, copy] = [testFolder(), testFolder()];
      const original = await holdPrivatePostgres(folder);
      onTestFinished(original.release);
      cpSync(folder, copy, { recursive: true });
      await original.session.query('CREATE TABLE later ()');

      const copied = await holdPrivatePostgres(copy);
      onTestFinished(copied.release);
      await expect(copied.session.query('TABLE later')).rejects.toThrow('does not exist');
    },
  );

  it('names the version of Postgres that a data folder needs', async () => {
    const FAULTLINE_DATA = testFolder();
    await (await holdPrivatePostgres(FAULTLINE_DATA)).release();
    writeFileSync(path.join(FAULTLINE_DATA, 'postgres', 'PG_VERSION'), '99\n');
    const { status, stderr } = await faultline(AGREEMENT, { FAULTLINE_DATA });
    expect(status).toBe(1);
    expect(stderr).toMatch(/made by Postgres 99.*Install Postgres 99/);
  });

  it.skipIf(process.getuid?.() !== 0)("lets root only back up another user's folder", async () => {
    const env = { FAULTLINE_DATA: testFolder() };
    await faultline(['restore', BACKUP], env);
    chownSync(path.join(env.FAULTLINE_DATA, 'secrets'), 65534, 65534);
    for (const command of [
      ['import', 'examples', '--project=first'],
      ['restore', BACKUP],
    ]) {
      expect(await faultline(command, env)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('belongs to user 65534'),
      });
    }
    expect(await faultline(['backup', `${testFolder()}/all.zip`], env)).toMatchObject({
      status: 0,
    });
  });

  it('says so when the data folder cannot be made', async () => {
    const { status, stderr } = await faultline(AGREEMENT, { FAULTLINE_DATA: BACKUP });
    expect(status).toBe(1);
    expect(stderr).toMatch(/Cannot use .* as the data folder.*FAULTLINE_DATA/);
  });
});

describe('backup and restore', () => {
  it('fail when the stored files are not where the command looks', async () => {
    const env = { FAULTLINE_DATA: testFolder(), DATABASE_URL: await createDatabase('empty') };
    await faultline(['restore', BACKUP], env);
    const elsewhere = { ...env, FAULTLINE_DATA: testFolder() };
    expect(await faultline(['backup', `${testFolder()}/all.zip`], elsewhere)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/lacks 1 stored file.*FAULTLINE_DATA/),
    });
  });

  it('leave no part of a backup behind on Ctrl-C', async () => {
    const folder = testFolder();
    const env = { FAULTLINE_DATA: testFolder(), DATABASE_URL: await createDatabase('migrated') };
    await withConnection(env.DATABASE_URL, async (client) => {
      await client.query('BEGIN; LOCK TABLE "Step"');
      const backup = spawnFaultline(['backup', `${folder}/all.zip`], env);
      const exited = once(backup, 'exit');
      const waiting = `SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))`;
      await expect.poll(async () => (await client.query(waiting)).rowCount, PATIENT).toBe(1);
      backup.kill('SIGINT');
      expect(await exited).toEqual([130, null]);
    });
    expect(readdirSync(folder)).toEqual([]);
  });

  // The test run's own Postgres is the installed one, where there is one: another major version.
  it('move data from DATABASE_URL to the bundled Postgres and back', async () => {
    const folder = testFolder();
    const first = { FAULTLINE_DATA: `${folder}/a`, DATABASE_URL: await createDatabase('empty') };
    const bundled = { FAULTLINE_DATA: `${folder}/b`, FAULTLINE_POSTGRES_BIN: 'bundled' };
    const last = { FAULTLINE_DATA: `${folder}/c`, DATABASE_URL: await createDatabase('empty') };
    const succeeds = { status: 0, stderr: '' };

    expect(await faultline(['restore', BACKUP], first)).toMatchObject(succeeds);
    expect(await faultline(['backup', `${folder}/1.zip`], first)).toMatchObject(succeeds);
    expect(await faultline(['restore', `${folder}/1.zip`], bundled)).toMatchObject(succeeds);
    expect(await faultline(['backup', `${folder}/2.zip`], bundled)).toMatchObject(succeeds);
    const { stdout } = await faultline(['restore', `${folder}/2.zip`, '--json'], last);

    expect(readFileSync(`${folder}/b/postgres/PG_VERSION`, 'utf8').trim()).toBe('18');
    expect(JSON.parse(stdout)).toMatchObject({ files: 1 });
    expect(await tableContents(last.DATABASE_URL)).toEqual(await tableContents(first.DATABASE_URL));
    expect(await faultline(['backup', `${folder}/1.zip`], last)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/exists.*--force/),
    });
  });
});
