import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, it } from 'vitest';
import { createDatabase } from '@/test/support/create-database';
import { decisive, seedMember, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { tableContents } from '@/test/support/table-contents';
import { putBlob, readBlob } from '../blobs';
import type { Project } from '../context';
import { dataPath } from '../data-folder';
import { withConnection } from '../database/postgres/connect';
import { db, transaction } from '../db';
import { restoreBackup, withVerifiedBackup } from './restore-backup';
import { writeBackup } from './write-backup';

const source = process.env.DATABASE_URL!;
const file = dataPath('backup.zip');
const restore = (url: string, from = file) =>
  withVerifiedBackup(from, (backup) => restoreBackup(url, backup));
const query = async (url: string, sql: string) =>
  (await withConnection(url, (client) => client.query(sql))).rows;

let project: Project;
let digest: string;
beforeAll(async () => {
  project = await seedProject();
  const run = await seedRun(project, {
    task: 'Tab\t, line\n\\.\n, \\N, "quote", 步骤 🙂',
    score: 0.1,
  });
  await seedReview(project, run, await seedMember(project, 'annotator'), decisive(3));
  ({ digest } = await putBlob(Buffer.from('an original file')));
  const files = { create: { path: 'runs.jsonl', digest, size: 16 } };
  await db().import.create({ data: { projectId: project.id, files } });
  await writeBackup(source, file);
});

describe('a backup', () => {
  it('is readable only by its owner', () => {
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  it.each(['empty', 'migrated'] as const)(
    'restores every row and blob to a database that is %s',
    async (state) => {
      const target = await createDatabase(state);
      rmSync(dataPath('blobs'), { recursive: true });
      await restore(target);
      expect(await tableContents(target)).toEqual(await tableContents(source));
      expect(await text(readBlob(digest))).toBe('an original file');
    },
  );

  it('leaves ids, foreign keys and triggers working', async () => {
    const target = await createDatabase('empty');
    await restore(target);
    const insert = `INSERT INTO "Project" (slug, name, secret) VALUES ('b', 'B', '') RETURNING id`;
    expect(await query(target, insert)).toEqual([{ id: project.id + 1 }]);
    await expect(query(target, `UPDATE "Step" SET actor = ''`)).rejects.toThrow(
      'cannot be changed',
    );
    await expect(query(target, `UPDATE "Review" SET "runId" = 0`)).rejects.toThrow('foreign key');
  });

  it('is never restored over data', async () => {
    const before = await tableContents(source);
    await expect(restore(source)).rejects.toThrow(/already holds data.*empty folder/);
    expect(await tableContents(source)).toEqual(before);
  });

  it.each<[string, (bytes: Buffer) => Buffer]>([
    ['cut short', (bytes) => bytes.subarray(0, -100)],
    ['empty', () => Buffer.alloc(0)],
    ...['tables/Step.tsv', 'blobs/', 'manifest.json'].map(
      (entry): [string, (bytes: Buffer) => Buffer] => [
        `damaged in ${entry}`,
        (bytes) => bytes.fill(7, bytes.indexOf(entry) + 72, bytes.indexOf(entry) + 76),
      ],
    ),
  ])('is refused before anything is written if it is %s', async (_name, damage) => {
    const target = await createDatabase('empty');
    writeFileSync(dataPath('bad.zip'), damage(readFileSync(file)));
    await expect(restore(target, dataPath('bad.zip'))).rejects.toThrow(/bad.zip is damaged/);
    expect(await tableContents(target)).toEqual({});
  });

  it('is refused if a newer version wrote it', async () => {
    const newer = await createDatabase('migrated');
    await query(newer, `INSERT INTO _prisma_migrations VALUES ('x', 'x', now(), '2999_future')`);
    await writeBackup(newer, dataPath('newer.zip'));
    await expect(restore(await createDatabase('empty'), dataPath('newer.zip'))).rejects.toThrow(
      /newer version/,
    );
  });

  it('is not written where there is no data, and leaves no file', async () => {
    const writing = writeBackup(await createDatabase('empty'), dataPath('none.zip'));
    await expect(writing).rejects.toThrow(/no Faultline data/);
    expect(readdirSync(dataPath()).filter((name) => name.startsWith('none'))).toEqual([]);
  });

  it('holds none of a change that commits while it is being written', async () => {
    const waiting = `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'`;
    const before = await tableContents(source);
    const { writing } = await transaction(async (tx) => {
      // The backup copies Project, then waits here until both new rows are committed.
      await tx.$executeRaw`LOCK TABLE "Review" IN ACCESS EXCLUSIVE MODE`;
      const writing = writeBackup(source, dataPath('busy.zip'));
      await expect.poll(() => query(source, waiting), { timeout: 30_000 }).toHaveLength(1);
      await tx.project.create({
        data: { slug: 'late', name: 'Late', sources: { create: { name: 'Late' } } },
      });
      return { writing };
    });
    await writing;
    const target = await createDatabase('empty');
    await restore(target, dataPath('busy.zip'));
    expect(await tableContents(target)).toEqual(before);
  });

  it('names a blob that has rotted, and keeps everything else', async () => {
    writeFileSync(dataPath('blobs', digest.slice(0, 2), digest), 'rotted');
    expect(await writeBackup(source, dataPath('rot.zip'))).toMatchObject({ damaged: [digest] });
    expect(await restore(await createDatabase('empty'), dataPath('rot.zip'))).toMatchObject({
      files: 0,
    });
  });
});
