import { db } from '../platform/db';

const KEPT_MS = 7 * 24 * 3_600_000;

/** Forgets uploads that nobody started within a week. */
export async function clearAbandonedUploads(): Promise<void> {
  const createdAt = { lt: new Date(Date.now() - KEPT_MS) };
  await db().import.deleteMany({ where: { startedAt: null, createdAt } });
}
