import { createHash, randomUUID } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { manyRuns, newProject } from '@/test/support/imports';
import { startMockS3 } from '@/test/support/mock-s3';
import { decisive, plainSteps, seedMember, seedReview, seedRun } from '@/test/support/seed';
import { createImport, startImport, uploadImportFile } from '../../imports';
import { storeRuns } from '../../imports/store-runs';
import { clearAbandonedUploads } from '../../imports/uploads';
import { cutRelease } from '../../releases';
import { runJobNow } from '../../serve/jobs';
import { writeBackup } from '../backup/write-backup';
import type { Project } from '../context';
import { dataPath } from '../data-folder';
import { db, pool, transaction } from '../db';
import { blobStore, hasBlob, putBlob, restoreBlob } from '.';
import { removeDroppedBlobs } from './removal';
import { findUnusedBlobs } from './unused';

const digestOf = (text: string) => createHash('sha256').update(text).digest('hex');
const isStored = (text: string) => hasBlob(digestOf(text));

async function removeLater() {
  await db().droppedBlob.updateMany({ data: { droppedAt: new Date(0) } });
  // A job's connection, and so its lock, can outlast the job by a moment.
  const isDone = () => removeDroppedBlobs().then(async () => !(await db().droppedBlob.count()));
  await vi.waitUntil(isDone, { timeout: 30_000 });
}

function storeImage(project: Project, text: string, { fails = false } = {}) {
  const run = {
    ...{ id: randomUUID(), sourceId: 'a', task: 'Task', outcome: 'failed' as const },
    ...{ source: { name: 'Tests', format: 'tests' }, steps: plainSteps(2), labels: [] },
  };
  const images = [{ digest: digestOf(text), mediaType: 'image/png', bytes: Buffer.from(text) }];
  return transaction(async (tx) => {
    await storeRuns(tx, project, [{ run, images }]);
    if (fails) throw new Error('cut short');
  });
}

async function upload(text: string) {
  const project = await newProject({ reviewers: 1 });
  const lead = await seedMember(project, 'lead');
  const scope = { project: project.slug };
  const on = { ...scope, import: (await createImport(lead, scope)).id };
  await uploadImportFile(lead, { ...on, path: 'runs.jsonl' }, Readable.from([Buffer.from(text)]));
  return { id: on.import, start: async () => (await startImport(lead, on)).job!.id };
}

describe('the unused files that nothing noted', () => {
  it('are left alone by a database that uses none of the files', async () => {
    await restoreBlob(Buffer.from('from an older version'));
    await expect(findUnusedBlobs(true)).rejects.toThrow('may be those of another');
  });

  it('go only when the operator asks, unless they have come into use by then', async () => {
    await upload('in use');
    await restoreBlob(Buffer.from('wanted again'));
    writeFileSync(dataPath('blobs', 'notes.txt'), 'not a blob');
    expect(await findUnusedBlobs(false)).toEqual({ files: 2, bytes: 33 });
    await removeLater();
    expect(await isStored('from an older version')).toBe(true);

    await findUnusedBlobs(true);
    await upload('wanted again');
    await removeLater();
    const left = ['from an older version', 'wanted again', 'in use'].map(isStored);
    expect(await Promise.all(left)).toEqual([false, true, true]);
    expect(existsSync(dataPath('blobs', 'notes.txt'))).toBe(true);
  });
});

it('forgets the files of an import a week after it stopped, unless it has runs or goes on', async () => {
  const texts = [1, 2, 3, 4].map((count) => manyRuns(count));
  const [cancelled, recent, withRuns, waiting] = await Promise.all(texts.map(upload));
  for (const each of [cancelled!, recent!]) {
    await db().job.update({ where: { id: await each.start() }, data: { status: 'cancelled' } });
  }
  await runJobNow(await withRuns!.start());
  await waiting!.start();
  await pool().query(
    `UPDATE "Import" SET report = NULL, "startedAt" = now() - interval '8 days' WHERE id = ANY($1)`,
    [[cancelled!.id, withRuns!.id, waiting!.id]],
  );
  await clearAbandonedUploads();
  await removeLater();
  expect(await Promise.all(texts.map(isStored))).toEqual([false, true, true, true]);
  await expect(cancelled!.start()).rejects.toThrow('Open a new import');
});

describe.each(['on disk', 'in a bucket without ListBucket'])('%s', (where) => {
  let bucket: Awaited<ReturnType<typeof startMockS3>> | undefined;
  beforeAll(async () => {
    await db().project.deleteMany();
    await removeLater();
    if (where === 'on disk') return;
    bucket = await startMockS3();
    for (const [name, value] of Object.entries(bucket.env)) vi.stubEnv(name, value);
    await blobStore().check?.();
  });
  afterAll(() => {
    vi.unstubAllEnvs();
    bucket?.stop();
  });

  it("a failed import's images go after an hour, unless another project has them", async () => {
    const [project, neighbour] = [await newProject(), await newProject()];
    for (const image of ['own', 'shared']) {
      await expect(storeImage(project, image, { fails: true })).rejects.toThrow('cut short');
    }
    await storeImage(neighbour, 'shared');
    await removeDroppedBlobs();
    expect(await isStored('own')).toBe(true);
    await removeLater();
    expect([await isStored('own'), await isStored('shared')]).toEqual([false, true]);
  });

  it("a failed release's files go, and those of its next try stay and are backed up", async () => {
    const project = await newProject({ reviewers: 1 });
    const lead = await seedMember(project, 'lead');
    await seedReview(project, await seedRun(project), 'Data set', decisive(2));
    const cut = async () =>
      (await runJobNow((await cutRelease(lead, { project: project.slug, name: 'v1' })).job.id))
        .status;
    await pool().query('ALTER TABLE "Release" ADD CONSTRAINT fails CHECK (digest IS NULL)');
    expect(await cut()).toBe('failed');
    await pool().query('ALTER TABLE "Release" DROP CONSTRAINT fails');
    const tried = (await db().droppedBlob.findMany()).map(({ digest }) => digest);
    expect(await Promise.all(tried.map(hasBlob))).not.toContain(false);

    await seedReview(project, await seedRun(project), 'Data set', decisive(1));
    expect(await cut()).toBe('succeeded');
    await removeLater();
    const used = new Set((await db().blobReference.findMany()).map(({ digest }) => digest));
    const stays = await Promise.all(tried.map(hasBlob));
    expect(stays).toEqual(tried.map((digest) => used.has(digest)));
    expect(new Set(stays)).toEqual(new Set([true, false]));
    const backup = await writeBackup(process.env.DATABASE_URL!, dataPath('backup.zip'));
    expect(backup).toMatchObject({ files: used.size, missing: [], damaged: [] });
  });

  it('a file that was there before a failed write stays', async () => {
    await restoreBlob(Buffer.from("another database's"));
    await putBlob(Readable.from(["another database's"]));
    await removeLater();
    expect(await isStored("another database's")).toBe(true);
  });
});
