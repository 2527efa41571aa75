import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { withConnection } from '@/lib/server/platform/database/postgres/connect';
import { runningPostmaster } from '@/lib/server/platform/database/postgres/private-postgres';
import { firstLead, PASSWORD, signIn, type ApiClient } from '../support/api-client';
import { chats, expectJobToSucceed, PATIENT, startImport } from '../support/campaign';
import { createDatabase } from '../support/create-database';
import {
  childrenOf,
  killPostgres,
  nodeChildren,
  stillRunning,
  withoutWorker,
} from '../support/faults';
import { faultline } from '../support/processes';
import { startRelay } from '../support/relay';
import { testFolder, testServer } from '../support/scratch';
import { startServer, type Server } from '../support/server';

const statusOf = (url: string) => fetch(url).then((response) => response.status, String);

describe('a running server', () => {
  let server: Server;
  let lead: ApiClient;
  beforeAll(async () => {
    server = await startServer({
      env: { FAULTLINE_METRICS_TOKEN: 'metrics-secret', FAULTLINE_LOG_LEVEL: 'debug' },
    });
    lead = await firstLead(server);
  });
  afterAll(() => server.stop());

  it('answers its health, readiness and liveness checks', async () => {
    for (const probe of ['health', 'ready', 'live']) {
      expect(await statusOf(`${server.url}/api/${probe}`)).toBe(200);
    }
  });

  it('gives metrics only to the holder of the token', async () => {
    expect(await statusOf(`${server.url}/api/metrics`)).toBe(401);
    const headers = { authorization: 'Bearer metrics-secret' };
    const metrics = await (await fetch(`${server.url}/api/metrics`, { headers })).text();
    expect(metrics).toContain('faultline_database_up 1');
    expect(metrics).toContain('faultline_database_connections{state="busy"} 0');
    expect(metrics).toMatch(/faultline_database_connections{state="idle"} [1-9]/);
    expect(metrics).toMatch(/duration_seconds_count{area="api",method="POST",status="200"} [1-9]/);
  });

  it('is healthy but not ready while it has no worker, and shows that in its metrics', async () => {
    const headers = { authorization: 'Bearer metrics-secret' };
    const read = async (probe: string) =>
      (await fetch(`${server.url}/api/${probe}`, { headers })).text();
    const { slug: project } = await lead.call('POST /projects', { name: 'waiting' });
    expect(await read('metrics')).toMatch(/^faultline_workers 1$/m);
    let job = '';
    await withoutWorker(server, async () => {
      await expect.poll(() => statusOf(`${server.url}/api/ready`), PATIENT).toBe(503);
      expect(await read('ready')).toMatch(/No worker is running.*faultline worker/);
      expect(JSON.parse(await read('health'))).toEqual({ status: 'ok', workers: 0 });
      expect(await lead.call('GET /workers', {})).toEqual({ running: 0 });
      ({ job } = await startImport(lead, project, chats(1)));
      const metrics = await read('metrics');
      expect(metrics).toMatch(/^faultline_workers 0$/m);
      expect(metrics).toMatch(/^faultline_oldest_waiting_job_seconds \d+\.\d+$/m);
    });
    await expectJobToSucceed(lead, project, job);
    await expect.poll(() => statusOf(`${server.url}/api/ready`), PATIENT).toBe(200);
    expect(await read('metrics')).toMatch(/^faultline_oldest_waiting_job_seconds 0$/m);
  });

  it('logs requests as JSON, without tokens, passwords or queries', async () => {
    await fetch(`${server.setupUrl}?q=private+words`);
    await expect.poll(server.log).toContain('"path":"/setup/*"');
    const secrets = [server.setupUrl!.split('/').at(-1), PASSWORD, 'private', 'metrics-secret'];
    for (const secret of secrets) expect(server.log()).not.toContain(secret);
  });

  it('refuses a second server on its data folder, and keeps serving', async () => {
    const { status, stderr } = await server.cli('serve', '--port=0');
    expect(status).toBe(1);
    expect(stderr).toMatch(new RegExp(`in use by another.*process ${server.pid}.*FAULTLINE_DATA`));
    expect(await statusOf(`${server.url}/api/health`)).toBe(200);
  });

  it('refuses a second server on its port, which leaves no Postgres behind', async () => {
    const FAULTLINE_DATA = testFolder();
    const PORT = new URL(server.url).port;
    const { status, stderr } = await faultline(['serve'], { FAULTLINE_DATA, PORT });
    expect(status).toBe(1);
    expect(stderr).toMatch(new RegExp(`Port ${PORT} is in use.*--port`));
    expect(runningPostmaster(FAULTLINE_DATA)).toBeNull();
  });

  it('starts Postgres, the web process and the worker again when they are killed', async () => {
    const postgres = killPostgres(server.data);
    for (const { pid } of nodeChildren(server)) process.kill(pid, 'SIGKILL');
    await expect.poll(() => lead.call('GET /me', {}), PATIENT).toMatchObject({ name: 'lead' });
    await expect.poll(() => nodeChildren(server), PATIENT).toHaveLength(2);
    expect(runningPostmaster(server.data)?.pid).not.toBe(postgres);
  });
});

describe('stopping', () => {
  it('finishes the request in hand on Ctrl-C, then leaves no process', async () => {
    const server = await testServer();
    const { cookie } = await firstLead(server);
    const pids = childrenOf(server.pid).map(({ pid }) => pid);
    expect(pids).toHaveLength(3);

    const headers = { cookie, expect: '100-continue' };
    const slow = request(`${server.url}/api/v1/projects`, { method: 'POST', headers });
    await once(slow, 'continue');
    const stopping = server.stop('SIGINT');
    await expect.poll(() => statusOf(`${server.url}/api/live`), PATIENT).toMatch(/fetch failed/);
    const [response] = await once(slow.end('{"name": "Late"}'), 'response');

    expect(JSON.parse(await text(response))).toEqual({ slug: 'late' });
    expect(await stopping).toBe(0);
    expect(stillRunning(pids)).toEqual([]);
  });

  it('starts on the same port straight after kill -9, and clears up what was left', async () => {
    const data = testFolder();
    const first = await testServer({ data });
    const lead = await firstLead(first);
    const pids = childrenOf(first.pid).map(({ pid }) => pid);
    await first.stop('SIGKILL');

    const second = await testServer({ data, port: Number(new URL(first.url).port) });
    expect(second.setupUrl).toBeNull();
    expect(await lead.call('GET /me', {})).toMatchObject({ name: 'lead' });
    await second.stop();
    expect(stillRunning(pids)).toEqual([]);
  });
});

describe('with DATABASE_URL', () => {
  it('says that the database is down while it is, and recovers by itself', async () => {
    const DATABASE_URL = await createDatabase('empty');
    const relay = await startRelay(Number(new URL(DATABASE_URL).port));
    const env = { DATABASE_URL: DATABASE_URL.replace(/:\d+\//, `:${relay.port}/`) };
    const server = await testServer({ env });
    const lead = await firstLead(server);

    await relay.close();
    const down = {
      code: 'unavailable',
      message: expect.stringMatching(/database is not answering/),
    };
    await expect(lead.call('POST /projects', { name: 'A' })).rejects.toMatchObject(down);
    await expect(signIn(server.url, 'lead@example.test')).rejects.toThrow(
      /database is not answering/,
    );
    expect(await statusOf(`${server.url}/api/health`)).toBe(503);
    expect(await statusOf(`${server.url}/api/live`)).toBe(200);
    expect((await server.cli('backup', `${testFolder()}/a.zip`)).stderr).toMatch(
      /Cannot reach the database/,
    );

    await relay.open();
    expect(await lead.call('POST /projects', { name: 'A' })).toEqual({ slug: 'a' });
    expect(server.log()).not.toContain(new URL(DATABASE_URL).password);
  });

  it('refuses data from a newer version', async () => {
    const DATABASE_URL = await createDatabase('migrated');
    await withConnection(DATABASE_URL, (client) =>
      client.query(`INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at)
                    VALUES ('x', 'x', '29990101000000_future', now())`),
    );
    const env = { DATABASE_URL, FAULTLINE_DATA: testFolder() };
    expect(await faultline(['serve', '--port=0'], env)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/newer version of Faultline.*Upgrade/),
    });
  });
});
