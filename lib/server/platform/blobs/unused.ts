import { Refusal } from '@/lib/core/errors';
import { db } from '../db';
import { blobStore } from '.';

/**
 * Counts the blobs in the store that no row uses, such as those that version 0.1.0 left. Only the
 * operator can know that they are not another database's. `remove` hands them to the usual removal,
 * which looks again, under its lock, whether each is in use.
 */
export async function findUnusedBlobs(remove: boolean): Promise<{ files: number; bytes: number }> {
  const unused = new Map<string, number>();
  for await (const { digest, size } of blobStore().list()) unused.set(digest, size);
  const stored = unused.size;
  for (const { digest } of await db().blobReference.groupBy({ by: ['digest'] })) {
    unused.delete(digest);
  }
  if (stored > 0 && unused.size === stored) {
    throw new Refusal(
      'conflict',
      'This database uses none of the stored files, so they may be those of another. Set FAULTLINE_DATA, DATABASE_URL and the S3 settings as the server has them.',
    );
  }
  if (remove) {
    await db().droppedBlob.createMany({ data: [...unused.keys()].map((digest) => ({ digest })) });
  }
  return { files: unused.size, bytes: [...unused.values()].reduce((sum, size) => sum + size, 0) };
}
