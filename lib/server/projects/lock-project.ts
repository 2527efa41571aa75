import { loadProject, type Project } from '../platform/context';
import type { Db } from '../platform/db';

/** Writes that number a project's versions take turns, without holding up reviews. Returns it as it now stands. */
export async function lockProject(db: Db, id: number): Promise<Project> {
  await db.$executeRaw`SELECT 1 FROM "Project" WHERE id = ${id} FOR NO KEY UPDATE`;
  return loadProject(db, id);
}
