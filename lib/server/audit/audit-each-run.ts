import type { ProjectContext } from '../platform/context';

/** Puts a bulk action in the log of each run that it changed. The project's log shows it once. */
export async function auditEachRun(
  { db, project, userId }: ProjectContext,
  runIds: number[],
  action: string,
  detail: object = {},
): Promise<void> {
  await db.$executeRaw`
    INSERT INTO "AuditEntry" ("projectId", "runId", "userId", action, detail)
    SELECT ${project.id}, id, ${userId}, ${action}, ${JSON.stringify({ ...detail, bulk: true })}::jsonb
    FROM unnest(${runIds}::int[]) AS id`;
}
