import type { ProjectContext } from '../platform/context';
import { Prisma } from '../platform/db';

/**
 * Puts a bulk action in the log of each run that it changed. The project's log shows it once.
 * `was` reads the old values from "Run" r, so with it this is called before the change.
 */
export async function auditEachRun(
  { db, project, userId }: ProjectContext,
  runIds: number[],
  action: string,
  detail: object = {},
  was?: Prisma.Sql,
): Promise<void> {
  const old = was ? Prisma.sql`|| jsonb_build_object('was', ${was})` : Prisma.empty;
  await db.$executeRaw`
    INSERT INTO "AuditEntry" ("projectId", "runId", "userId", action, detail)
    SELECT ${project.id}, r.id, ${userId}, ${action},
      ${JSON.stringify({ ...detail, bulk: true })}::jsonb ${old}
    FROM "Run" r WHERE r.id = ANY(${runIds}::int[]) ORDER BY r.id`;
}
