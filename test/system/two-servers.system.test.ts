import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, request } from 'node:http';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { probePort } from '@/lib/server/platform/free-port';
import { acceptLink, addMember, apiClient, signIn, type ApiClient } from '../support/api-client';
import {
  chats,
  claim,
  expectJobToSucceed,
  PATIENT,
  startImport,
  submit,
} from '../support/campaign';
import { createDatabase } from '../support/create-database';
import { killServer, pauseInserts } from '../support/faults';
import { faultline, type Env } from '../support/processes';
import { testFolder } from '../support/scratch';
import { hasSeaweedFs, startSeaweedFs } from '../support/seaweedfs';
import { startServer, type Server } from '../support/server';

const project = 'shared';

/** Sends each request to the next of `servers`, so no two in a row reach the same one. */
function roundRobinProxy(servers: Server[]) {
  let turn = 0;
  return createServer((incoming, outgoing) => {
    const { url } = servers[turn++ % servers.length]!;
    const headers = { ...incoming.headers, 'x-forwarded-for': incoming.socket.remoteAddress };
    const upstream = request(url + incoming.url, { method: incoming.method, headers }, (reply) =>
      pipeline(reply, outgoing.writeHead(reply.statusCode!, reply.headers), () => undefined),
    );
    incoming.pipe(upstream).on('error', () => outgoing.destroy());
  });
}

describe.skipIf(!hasSeaweedFs)(
  "two servers behind a proxy (needs SeaweedFS's weed on PATH)",
  () => {
    const servers: Server[] = [];
    const proxy = roundRobinProxy(servers);
    let store: Awaited<ReturnType<typeof startSeaweedFs>>;
    let env: Env;
    let lead: ApiClient;
    let imported: string;

    beforeAll(async () => {
      store = await startSeaweedFs();
      const port = await probePort();
      await once(proxy.listen(port, '127.0.0.1'), 'listening');
      const url = `http://127.0.0.1:${port}`;
      env = {
        ...store.envWithoutListing,
        DATABASE_URL: await createDatabase('empty'),
        NEXTAUTH_URL: url,
        NEXTAUTH_SECRET: crypto.randomUUID(),
        FAULTLINE_TRUST_PROXY: 'true',
      };
      await Promise.all([1, 2].map(async () => servers.push(await startServer({ env }))));
      lead = await acceptLink(url, servers[0]!.setupUrl, 'lead');
      await lead.call('POST /projects', { name: project });
      const { id, job } = await startImport(lead, project, chats(2));
      await expectJobToSucceed(lead, project, job);
      imported = id;
    });

    afterAll(async () => {
      await Promise.all(servers.map((server) => server.stop()));
      proxy.close();
      await store?.stop();
    });

    it('both accept one sign-in and serve one upload, which neither keeps on its disk', async () => {
      const file = { project, import: imported, path: 'chats.jsonl', unblind: true };
      for (const { url, data } of servers) {
        const direct = apiClient(url, lead.cookie);
        const original = await direct.send(
          'GET /projects/{project}/imports/{import}/original',
          file,
        );
        expect(await original.text()).toBe(chats(2));
        expect(existsSync(path.join(data, 'blobs'))).toBe(false);
      }
    });

    it('never give a run too many reviewers, and release what was reviewed through either', async () => {
      const annotators: ApiClient[] = [];
      for (const n of [1, 2, 3, 4, 5, 6])
        annotators.push(await addMember(lead, project, `annotator-${n}`, ['annotator']));
      const runs = await Promise.all(annotators.map((annotator) => claim(annotator, project)));
      const claimed = runs.filter(Boolean).sort();
      expect(claimed).toEqual([claimed[0], claimed[0], claimed[2], claimed[2]]);
      expect(claimed[0]).not.toBe(claimed[2]);
      await Promise.all(runs.map((run, index) => run && submit(annotators[index]!, project, run)));

      const { id, job } = await lead.call('POST /projects/{project}/releases', {
        project,
        name: 'v1',
      });
      await expectJobToSucceed(lead, project, job.id);
      const file = { project, release: id, path: 'labels.jsonl', unblind: true };
      const labels = await lead.send('GET /projects/{project}/releases/{release}/download', file);
      expect((await labels.text()).trim().split('\n')).toHaveLength(2);
    });

    it('count failed sign-ins together', async () => {
      const attempt = (index: number) =>
        signIn(servers[index % 2]!.url, 'nobody@example.test').catch(String);
      const messages = await Promise.all(Array.from({ length: 12 }, (_, index) => attempt(index)));
      expect(
        messages.filter((message) => /Too many failed sign-ins/.test(`${message}`)),
      ).toHaveLength(2);
    });

    it('can be backed up from the store and restored to a data folder', async () => {
      const folder = testFolder();
      const backup = await servers[0]!.cli('backup', `${folder}/all.zip`, '--json');
      const local = { FAULTLINE_DATA: folder, DATABASE_URL: await createDatabase('empty') };
      const restored = await faultline(['restore', `${folder}/all.zip`, '--json'], local);
      expect(JSON.parse(backup.stdout).files).toBeGreaterThan(1);
      expect(JSON.parse(backup.stdout)).toMatchObject(JSON.parse(restored.stdout));
    });

    it('refuse a third that has the wrong key for the store', async () => {
      const wrong = { ...env, FAULTLINE_DATA: testFolder(), AWS_SECRET_ACCESS_KEY: 'wrong' };
      expect(await faultline(['serve', '--port=0'], wrong)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('SignatureDoesNotMatch'),
      });
    });

    it('hand a job to the other when the one that runs it is killed', async () => {
      const pause = await pauseInserts(env.DATABASE_URL!, { Step: 'true' });
      const { job } = await startImport(lead, project, chats(3, 'product'));
      await expect.poll(pause.held, PATIENT).toBe(1);
      const started = (server: Server) => server.log().includes(job);
      await expect.poll(() => servers.filter(started), PATIENT).toHaveLength(1);
      const [victim] = servers.splice(servers.findIndex(started), 1);
      killServer(victim!);
      await Promise.all([victim!.stop(), pause.resume()]);

      await expectJobToSucceed(lead, project, job);
      expect((await lead.call('GET /projects', {})).items[0]?.runs).toBe(5);
    });
  },
);
