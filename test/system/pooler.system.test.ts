import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished, vi } from 'vitest';
import { checkExternalDatabase } from '@/lib/server/platform/database/check-external';
import { siblingUrl, withConnection } from '@/lib/server/platform/database/postgres/connect';
import { db, disconnect, transaction } from '@/lib/server/platform/db';
import { addMember, firstLead } from '../support/api-client';
import { chats, claim, expectJobToSucceed, startImport, submit } from '../support/campaign';
import { hasPgBouncer, startPgBouncer, type PgBouncer } from '../support/pgbouncer';
import { faultline } from '../support/processes';
import { testFolder, testServer } from '../support/scratch';
import { tableContents } from '../support/table-contents';

const project = 'pooled';
const unique = (prefix: string) => `${prefix}_${crypto.randomUUID().replaceAll('-', '')}`;
const asAdmin = (sql: string) =>
  withConnection(inject('postgresUrl'), (client) => client.query(sql));

describe.skipIf(!hasPgBouncer)('behind PgBouncer (needs pgbouncer on PATH)', () => {
  // As a managed database has it: no superuser, and here with settings that we cannot work under.
  const role = unique('team');
  let server: string;
  let pooler: PgBouncer;

  async function newDatabase() {
    const name = unique('test');
    await asAdmin(`CREATE DATABASE ${name} OWNER ${role} TEMPLATE template0`);
    const direct = siblingUrl(server, name);
    const pooled = pooler.through(direct);
    return { direct, pooled, env: { DATABASE_URL: pooled, FAULTLINE_DIRECT_DATABASE_URL: direct } };
  }

  async function otherPooler(mode: 'session' | 'statement') {
    const other = await startPgBouncer(server, mode);
    onTestFinished(other.stop);
    return other;
  }

  beforeAll(async () => {
    await asAdmin(`CREATE ROLE ${role} LOGIN PASSWORD 'secret';
      ALTER ROLE ${role} SET TimeZone = 'Asia/Kathmandu';
      ALTER ROLE ${role} SET DateStyle = 'German';
      ALTER ROLE ${role} SET jit = on`);
    server = inject('postgresUrl').replace(/\/\/.*@/, `//${role}:secret@`);
    pooler = await startPgBouncer(server, 'transaction');
  });
  afterAll(() => pooler?.stop());

  it('imports, reviews, releases, backs up and restores', async () => {
    const [first, second] = [await newDatabase(), await newDatabase()];
    const running = await testServer({ env: first.env, data: testFolder() });
    const lead = await firstLead(running);
    await lead.call('POST /projects', { name: project });
    await expectJobToSucceed(lead, project, (await startImport(lead, project, chats(1))).job);
    for (const name of ['ann', 'bob']) {
      const annotator = await addMember(lead, project, name, ['annotator']);
      await submit(annotator, project, (await claim(annotator, project))!);
    }
    expect((await lead.call('GET /projects/{project}/agreement', { project })).pairs).toBe(1);
    const cut = await lead.call('POST /projects/{project}/releases', { project, name: 'v1' });
    await expectJobToSucceed(lead, project, cut.job.id);
    const file = { project, release: cut.id, path: 'labels.jsonl', unblind: true };
    const labels = await lead.send('GET /projects/{project}/releases/{release}/download', file);
    expect((await labels.text()).trim().split('\n')).toHaveLength(1);
    expect((await fetch(`${running.url}/api/ready`)).status).toBe(200);
    await running.stop();
    expect(running.log()).not.toMatch(/"level":"(error|warn)"/);

    const zip = `${testFolder()}/all.zip`;
    expect(await running.cli('backup', zip)).toMatchObject({ status: 0 });
    const restored = await faultline(['restore', zip], {
      ...second.env,
      FAULTLINE_DATA: testFolder(),
    });
    expect(restored).toMatchObject({ status: 0 });
    const contents = await tableContents(second.direct);
    expect(contents.Review).toHaveLength(2);
    expect(contents).toEqual(await tableContents(first.direct));
  });

  it("keeps times right and jit off on each of the pooler's connections", async () => {
    const { direct, pooled } = await newDatabase();
    await checkExternalDatabase(pooled, direct);
    vi.stubEnv('DATABASE_URL', pooled);
    onTestFinished(() => disconnect().then(() => void vi.unstubAllEnvs()));
    const at = new Date('2026-03-04T05:06:07Z');
    const read = () => db().$queryRaw<{ pid: number }[]>`
      SELECT pg_backend_pid() AS pid, current_setting('jit') AS jit,
        to_timestamp(${at.getTime() / 1000}) AS read,
        extract(epoch FROM ${at}::timestamptz)::float * 1000 AS sent`;

    // Our one client stays the same, while open transactions push it on to ever newer connections.
    const seen = new Set<number>();
    async function readBehind(transactions: number): Promise<void> {
      const [row] = await read();
      expect(row).toMatchObject({ jit: 'off', read: at, sent: at.getTime() });
      seen.add(row!.pid);
      if (!transactions) return;
      await withConnection(pooled, async (other) => {
        await other.query('BEGIN');
        await readBehind(transactions - 1);
      });
    }
    await readBehind(4);
    expect(seen.size).toBe(5);
    expect(await transaction((tx) => tx.$queryRaw`SHOW TimeZone`)).toEqual([{ TimeZone: 'UTC' }]);
  });

  it('names a direct address that is missing, the pooler, another database or down', async () => {
    const [{ pooled, direct }, other] = [await newDatabase(), await newDatabase()];
    const env = { DATABASE_URL: pooled, FAULTLINE_DATA: testFolder() };
    expect(await faultline(['serve', '--port=0'], env)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/transaction mode.*also set FAULTLINE_DIRECT_DATABASE_URL/),
    });
    await expect(checkExternalDatabase(pooled, pooled)).rejects.toThrow(
      /^FAULTLINE_DIRECT_DATABASE_URL names a pooler/,
    );
    await expect(checkExternalDatabase(pooled, other.direct)).rejects.toThrow(
      /lead to different databases/,
    );
    await expect(checkExternalDatabase(pooled, `${direct}_gone`)).rejects.toThrow(
      /^Cannot reach the database in FAULTLINE_DIRECT_DATABASE_URL.*database name/,
    );
    await expect(checkExternalDatabase(`${pooled}?options=-cjit%3Doff`, direct)).rejects.toThrow(
      /start-up options/,
    );
    const alone = { FAULTLINE_DIRECT_DATABASE_URL: direct, FAULTLINE_DATA: testFolder() };
    expect((await faultline(['serve', '--port=0'], alone)).stderr).toMatch(/DATABASE_URL is not/);
  });

  it('names statement mode', async () => {
    const { direct } = await newDatabase();
    const pooled = (await otherPooler('statement')).through(direct);
    await expect(checkExternalDatabase(pooled, direct)).rejects.toThrow(
      /statement mode.*pool_mode/,
    );
  });

  it('takes a pooler in session mode for a direct connection', async () => {
    const { direct, pooled } = await newDatabase();
    const session = (await otherPooler('session')).through(direct);
    await expect(checkExternalDatabase(session)).resolves.toBeUndefined();
    await expect(checkExternalDatabase(pooled, session)).resolves.toBeUndefined();
  });
});
