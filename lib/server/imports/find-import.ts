import { Refusal } from '@/lib/core/errors';
import type { ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';

type Scope = Pick<ProjectContext, 'db' | 'project'>;

export async function findImport({ db, project }: Scope, id: string): Promise<Row.Import> {
  const row = await db.import.findFirst({ where: { id, projectId: project.id } });
  if (!row) throw new Refusal('not_found', 'This project has no such import.');
  return row;
}

/** Like `findImport`, and holds the row until the transaction ends. */
export async function lockImport(scope: Scope, id: string): Promise<Row.Import> {
  await scope.db.$executeRaw`
    SELECT 1 FROM "Import" WHERE id = ${id} AND "projectId" = ${scope.project.id} FOR NO KEY UPDATE`;
  return findImport(scope, id);
}

export function requireStaged(row: Row.Import): Row.Import {
  if (row.startedAt) throw new Refusal('conflict', 'This import has been started. Open a new one.');
  return row;
}

/** Stops the import's job, if it has one that is not over. */
export async function stopJob({ db }: Scope, { jobId }: Row.Import): Promise<void> {
  if (!jobId) return;
  await db.job.updateMany({
    where: { id: jobId, status: { in: ['queued', 'running'] } },
    data: { cancelRequested: true },
  });
}
