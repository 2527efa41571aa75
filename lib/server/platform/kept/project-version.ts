// Triggers add a row to "ProjectChange" for each statement that could change a project's figures.
import type { ProjectContext } from '../context';
import { db } from '../db';

/** Differs after every such change, from the moment that it commits, whichever process made it. */
export async function projectVersion({
  db,
  project,
}: Pick<ProjectContext, 'db' | 'project'>): Promise<string> {
  const [{ version }] = await db.$queryRaw<[{ version: string }]>`
    SELECT coalesce(sum(weight), 0)::text AS version FROM "ProjectChange" WHERE "projectId" = ${project.id}`;
  return version;
}

const MOST_ROWS = 500;

/** Replaces a busy project's rows by their sum, which leaves its version as it is. */
export async function compactProjectChanges(mostRows = MOST_ROWS): Promise<void> {
  await db().$executeRaw`
    WITH removed AS (
      DELETE FROM "ProjectChange"
      WHERE "projectId" IN (SELECT "projectId" FROM "ProjectChange" GROUP BY 1 HAVING count(*) > ${mostRows})
        OR "projectId" NOT IN (SELECT id FROM "Project")
      RETURNING "projectId", weight)
    INSERT INTO "ProjectChange" ("projectId", weight)
    SELECT "projectId", sum(weight) FROM removed WHERE "projectId" IN (SELECT id FROM "Project") GROUP BY 1`;
}
