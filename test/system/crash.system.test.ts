import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { withConnection } from '@/lib/server/platform/database/postgres/connect';
import { addMember, firstLead, type ApiClient } from '../support/api-client';
import {
  chats,
  claim,
  expectJobToSucceed,
  PATIENT,
  startImport,
  submit,
} from '../support/campaign';
import {
  databaseUrl,
  killPostgres,
  killServer,
  pauseInserts,
  pauseWrites,
} from '../support/faults';
import { testFolder, testServer } from '../support/scratch';
import type { Server } from '../support/server';

const project = 'campaign';
const FIRST_RUNS = 200;
/** More than one batch, so that the fault finds some runs committed and others not. */
const MORE_RUNS = 700;

async function column(server: Server, text: string) {
  const url = await databaseUrl(server.data);
  const { rows } = await withConnection(url, (client) => client.query({ text, rowMode: 'array' }));
  return rows.map(([value]) => value);
}

/** Submits until something fails, noting each review that the server acknowledged. */
async function keepSubmitting(annotator: ApiClient, acknowledged: string[], until: AbortSignal) {
  while (!until.aborted) {
    const run = await claim(annotator, project);
    if (!run) return;
    await submit(annotator, project, run);
    acknowledged.push(run);
  }
}

async function download(lead: ApiClient, release: string) {
  const folder = testFolder();
  const { files } = await lead.call('GET /projects/{project}/releases/{release}', {
    project,
    release,
  });
  for (const { path } of files) {
    const input = { project, release, path, unblind: true };
    const response = await lead.send('GET /projects/{project}/releases/{release}/download', input);
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), Buffer.from(await response.arrayBuffer()));
  }
  return folder;
}

const restart = ({ data, url }: Server) => testServer({ data, port: Number(new URL(url).port) });

const FAULTS = {
  'the server': { kill: killServer, recover: restart },
  Postgres: {
    kill: (server: Server) => killPostgres(server.data),
    recover: async (server: Server) => server,
  },
  both: {
    kill: (server: Server) => [killServer(server), killPostgres(server.data)],
    recover: restart,
  },
};

describe('kill -9 in the middle of submits, an import and a release', () => {
  it.each(Object.entries(FAULTS))(
    'of %s loses nothing and leaves nothing half written',
    async (_name, fault) => {
      const before = await testServer({ data: testFolder() });
      const lead = await firstLead(before);
      await lead.call('POST /projects', { name: project });
      await lead.call('PATCH /projects/{project}/policy', { project, policy: { reviewers: 1 } });
      await expectJobToSucceed(
        lead,
        project,
        (await startImport(lead, project, chats(FIRST_RUNS))).job,
      );
      const busy = await addMember(lead, project, 'annotator-1', ['annotator']);
      const cutOff = await addMember(lead, project, 'annotator-2', ['annotator']);
      const released = (await claim(busy, project))!;
      await submit(busy, project, released);
      const unlucky = (await claim(cutOff, project))!;

      const { id: cutOffId } = await cutOff.call('GET /me', {});
      const pause = await pauseInserts(await databaseUrl(before.data), {
        Step: `NEW."runId" > ${FIRST_RUNS + MORE_RUNS - 10}`,
        AuditEntry: `NEW.action = 'release.finish' OR NEW."userId" = '${cutOffId}'`,
      });
      const release = await lead.call('POST /projects/{project}/releases', { project, name: 'v1' });
      const { job } = await startImport(lead, project, chats(MORE_RUNS, 'product'));
      const interrupted = submit(cutOff, project, unlucky).catch(() => 'failed');
      await expect.poll(pause.held, PATIENT).toBe(3);
      const acknowledged = [released];
      const struck = new AbortController();
      const submitting = keepSubmitting(busy, acknowledged, struck.signal).catch(() => undefined);
      await expect.poll(() => acknowledged.length, PATIENT).toBeGreaterThan(5);

      fault.kill(before);
      struck.abort();
      expect(await interrupted).toBe('failed');
      await Promise.all([submitting, pause.resume()]);
      const after = await fault.recover(before);
      await expectJobToSucceed(lead, project, job);
      await expectJobToSucceed(lead, project, release.job.id);

      const reviewed = await column(
        after,
        `SELECT digest FROM "Run" r JOIN "Review" ON "runId" = r.id`,
      );
      expect(reviewed).toEqual(expect.arrayContaining(acknowledged));
      expect(reviewed).not.toContain(unlucky);
      expect(await submit(cutOff, project, unlucky)).toMatchObject({ version: 1, counted: true });
      expect(await column(after, `SELECT attempts FROM "Job" ORDER BY "createdAt"`)).toEqual([
        1, 2, 2,
      ]);
      const wholeRuns = `SELECT count(*)::int FROM "Run" r
      WHERE (SELECT count(*) FROM "Step" WHERE "runId" = r.id) = "stepCount"
        AND (SELECT count(*) FROM "Review" WHERE "runId" = r.id) = "reviewsIn"
        AND (SELECT count(*) FROM "Assignment" WHERE "runId" = r.id AND state = 'submitted') = "reviewsIn"
      UNION ALL SELECT count(*)::int FROM "Run"`;
      expect(await column(after, wholeRuns)).toEqual(Array(2).fill(FIRST_RUNS + MORE_RUNS));

      const folder = await download(lead, release.id);
      expect(await after.cli('verify', folder)).toMatchObject({ status: 0 });
    },
  );
});

it('kill -9 half-way through a change of policy leaves the rest to the worker', async () => {
  const before = await testServer({ data: testFolder() });
  const lead = await firstLead(before);
  await lead.call('POST /projects', { name: project });
  const { job } = await startImport(lead, project, chats(FIRST_RUNS));
  await expectJobToSucceed(lead, project, job);
  const pause = await pauseWrites(await databaseUrl(before.data), 'UPDATE', {
    Run: `NEW.id = ${FIRST_RUNS} AND NEW."reviewsWanted" = 3`,
  });
  const change = lead
    .call('PATCH /projects/{project}/policy', { project, policy: { reviewers: 3 } })
    .catch(() => 'failed');
  await expect.poll(pause.held, PATIENT).toBe(1);
  const places = `SELECT DISTINCT "openSlots" FROM "Run" ORDER BY 1`;
  expect(await column(before, places)).toEqual([2, 3]);

  killServer(before);
  expect(await change).toBe('failed');
  await pause.resume();
  const after = await restart(before);
  await expect.poll(() => column(after, places), PATIENT).toEqual([3]);
});
