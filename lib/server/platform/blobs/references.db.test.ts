import { expect, it } from 'vitest';
import { createDatabase } from '@/test/support/create-database';
import { restoreBackup, withVerifiedBackup } from '../backup/restore-backup';
import { writeBackup } from '../backup/write-backup';
import { dataPath } from '../data-folder';
import { db, disconnect } from '../db';
import { hasBlob } from '.';
import { removeDroppedBlobs } from './removal';

async function restore(file: string) {
  await disconnect();
  const url = (process.env.DATABASE_URL = await createDatabase('empty'));
  await withVerifiedBackup(file, (backup) => restoreBackup(url, backup));
  return url;
}

it("keeps the released version's blobs while its rows use them, and removes them afterwards", async () => {
  // The second restore is of today's schema, where the references come from the backup itself.
  await writeBackup(await restore('test/released/v1/backup.zip'), dataPath('again.zip'));
  await restore(dataPath('again.zip'));
  const kinds = [
    (await db().image.findMany()).map(({ digest }) => digest),
    (await db().importFile.findMany()).map(({ digest }) => digest),
    (await db().release.findMany()).flatMap(({ manifest }) =>
      ((manifest as { files: { sha256: string }[] } | null)?.files ?? []).map(
        (file) => file.sha256,
      ),
    ),
  ];
  for (const digests of kinds) expect(digests).not.toEqual([]);
  const used = [...new Set(kinds.flat())];
  async function leftAfterRemoval() {
    await db().droppedBlob.updateMany({ data: { droppedAt: new Date(0) } });
    await removeDroppedBlobs();
    return (await Promise.all(used.map(hasBlob))).filter(Boolean).length;
  }

  await db().droppedBlob.createMany({ data: used.map((digest) => ({ digest })) });
  expect(await leftAfterRemoval()).toBe(used.length);
  await expect(db().release.updateMany({ data: { manifest: {} } })).rejects.toThrow(
    'cannot be changed',
  );
  await db().project.deleteMany();
  expect(await leftAfterRemoval()).toBe(0);
  expect(await db().blobReference.count()).toBe(0);
});
