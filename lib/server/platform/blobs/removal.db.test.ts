import { createHash, randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { pauseInserts } from '@/test/support/faults';
import { importFiles, manyRuns, newProject } from '@/test/support/imports';
import { hasSeaweedFs, startSeaweedFs } from '@/test/support/seaweedfs';
import { decisive, plainSteps, seedMember, seedReview, seedRun } from '@/test/support/seed';
import { createImport, discardImport, uploadImportFile } from '../../imports';
import { storeRuns } from '../../imports/store-runs';
import { deleteProject } from '../../projects';
import { cutRelease } from '../../releases';
import { runJobNow } from '../../serve/jobs';
import { writeBackup } from '../backup/write-backup';
import type { Project } from '../context';
import { dataPath } from '../data-folder';
import { connect } from '../database/postgres/connect';
import { db, transaction } from '../db';
import { attemptJob } from '../jobs/attempt-job';
import { enqueueJob } from '../jobs/define-job';
import { blobStore, hasBlob, putBlob, restoreBlob } from '.';
import { removeDroppedBlobs } from './removal';

const url = process.env.DATABASE_URL!;
const PATIENT = { timeout: 30_000 };
const digestOf = (text: string) => createHash('sha256').update(text).digest('hex');

async function team() {
  const project = await newProject({ reviewers: 1 });
  const lead = await seedMember(project, 'lead');
  const scope = { project: project.slug };
  const on = { ...scope, import: (await createImport(lead, scope)).id };
  return {
    project,
    lead,
    scope,
    upload: (text: string, path = 'file') =>
      uploadImportFile(lead, { ...on, path }, Readable.from([Buffer.from(text)])),
    discard: () => discardImport(lead, on),
    remove: () => deleteProject(lead, { ...scope, name: project.name }),
  };
}

function storeImage(project: Project, text: string) {
  const run = {
    ...{ id: randomUUID(), sourceId: 'a', task: 'Task', outcome: 'failed' as const },
    ...{ source: { name: 'Tests', format: 'tests' }, steps: plainSteps(2), labels: [] },
  };
  const images = [{ digest: digestOf(text), mediaType: 'image/png', bytes: Buffer.from(text) }];
  return transaction((tx) => storeRuns(tx, project, [{ run, images }]));
}

/** The text of a file that only a deleted project had. */
async function droppedFile(text: string = randomUUID()) {
  const { upload, remove } = await team();
  await upload(text);
  await remove();
  return text;
}

async function removeLater() {
  await db().droppedBlob.updateMany({ data: { droppedAt: new Date(Date.now() - 2 * 3_600_000) } });
  await removeDroppedBlobs();
}

async function stored() {
  const digests: string[] = [];
  for await (const { digest } of blobStore().list()) digests.push(digest);
  return digests.sort();
}

async function lockTable(name: string) {
  const client = await connect(url);
  onTestFinished(() => client.end());
  await client.query(`BEGIN; LOCK TABLE "${name}"`);
  const waiting = `SELECT FROM pg_locks WHERE relation = '"${name}"'::regclass AND NOT granted
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`;
  return {
    reached: () => expect.poll(async () => (await client.query(waiting)).rowCount, PATIENT).toBe(1),
    release: () => client.query('COMMIT'),
  };
}

async function expectProjectsFilesToGo() {
  const [doomed, neighbour] = [await team(), await team()];
  await neighbour.upload('shared file');
  await storeImage(neighbour.project, 'shared image');
  const before = await stored();

  await doomed.upload('shared file');
  for (const image of ['shared image', 'own image']) await storeImage(doomed.project, image);
  await seedReview(doomed.project, await seedRun(doomed.project), 'Data set', decisive(2));
  const { job } = await cutRelease(doomed.lead, { ...doomed.scope, name: 'v1' });
  expect(await runJobNow(job.id)).toMatchObject({ status: 'succeeded' });
  const all = await stored();
  expect(all.length).toBeGreaterThan(before.length + 3);

  await doomed.remove();
  await removeDroppedBlobs();
  expect(await stored()).toEqual(all);
  await removeLater();
  expect(await stored()).toEqual(before);

  await neighbour.remove();
  await removeLater();
  expect(await stored()).toEqual([]);
  expect(await db().droppedBlob.count()).toBe(0);
}

describe('stored files', () => {
  it('go an hour after the last project that has them', expectProjectsFilesToGo);

  it('go when an upload is replaced or discarded', async () => {
    const { upload, discard } = await team();
    for (const text of ['first', 'second', 'second']) await upload(text);
    await removeLater();
    expect(await stored()).toEqual([digestOf('second')]);
    await discard();
    await removeLater();
    expect(await stored()).toEqual([]);
  });

  it('stay if this database never had them', async () => {
    const { digest } = await restoreBlob(Buffer.from("another database's"));
    await droppedFile();
    await removeLater();
    expect(await stored()).toEqual([digest]);
  });

  it('all go when there are more than one batch', async () => {
    const { upload, remove } = await team();
    const before = await stored();
    for (let n = 0; n < 101; n++) await upload(`file ${n}`, `${n}.txt`);
    await remove();
    await removeLater();
    expect(await stored()).toEqual(before);
  });
});

describe('a file that is due for removal', () => {
  async function expectKeptThrough(table: string, text: string, write: () => Promise<unknown>) {
    const pause = await pauseInserts(url, { [table]: 'true' });
    const writing = write();
    await expect.poll(pause.held, PATIENT).toBe(1);
    await removeLater();
    await pause.resume();
    await writing;
    await removeLater();
    expect(await hasBlob(digestOf(text))).toBe(true);
  }

  it('stays for an upload of the same bytes', async () => {
    const [text, { upload }] = [await droppedFile(), await team()];
    await expectKeptThrough('ImportFile', text, () => upload(text));
  });

  it('stays for a run with the same image', async () => {
    const [text, { project }] = [await droppedFile(), await team()];
    await expectKeptThrough('Image', text, () => storeImage(project, text));
  });

  it("stays for the command line's import of the same file", async () => {
    const [text, { project }] = [await droppedFile(manyRuns(1)), await team()];
    await writeFile(dataPath('runs.jsonl'), text);
    await expectKeptThrough('ImportFile', text, () =>
      importFiles(project, [dataPath('runs.jsonl')]),
    );
  });

  it('stays while a job runs, and goes afterwards', async () => {
    const digests = [digestOf(await droppedFile()), digestOf("the job's own")];
    const left = () => Promise.all(digests.map(hasBlob));
    const { id } = await enqueueJob(db(), { kind: 'test', input: {} });
    const run = () => putBlob(Buffer.from("the job's own")).then(removeLater);
    await attemptJob(id, [{ kind: 'test', run }]);
    expect(await left()).toEqual([true, true]);
    await expect.poll(() => removeLater().then(left), PATIENT).toEqual([false, false]);
  });

  it('stays while a backup is written', async () => {
    const digest = digestOf(await droppedFile());
    const lock = await lockTable('RunWords');
    const writing = writeBackup(url, dataPath('backup.zip'));
    await lock.reached();
    await removeLater();
    await lock.release();
    await writing;
    expect(await hasBlob(digest)).toBe(true);
  });
});

describe.skipIf(!hasSeaweedFs)("files in a bucket (needs SeaweedFS's weed on PATH)", () => {
  let store: Awaited<ReturnType<typeof startSeaweedFs>>;
  beforeAll(async () => {
    await db().project.deleteMany();
    store = await startSeaweedFs();
    for (const [name, value] of Object.entries(store.env)) vi.stubEnv(name, value);
  }, 200_000);
  afterAll(async () => {
    vi.unstubAllEnvs();
    await store?.stop();
  });

  it('go an hour after the last project that has them', expectProjectsFilesToGo);
});
