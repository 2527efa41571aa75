import type { ConstraintSet } from '@/lib/core/constraints/language';
import { readConstraints } from '@/lib/core/constraints/parse';
import type { Db } from '../platform/db';

export async function latestConstraints(
  db: Db,
  projectId: number,
): Promise<{ text: string; revision: number }> {
  const file = await db.constraintFile.findFirst({
    where: { projectId },
    orderBy: { revision: 'desc' },
    select: { text: true, revision: true },
  });
  return file ?? { text: '', revision: 0 };
}

/** The constraints in force in a project. */
export async function projectConstraints(
  db: Db,
  projectId: number,
): Promise<{ text: string; revision: number; set: ConstraintSet }> {
  const file = await latestConstraints(db, projectId);
  return { ...file, set: readConstraints(file.text) };
}
