import type { ProjectContext } from '../platform/context';
import { Prisma } from '../platform/db';

/**
 * Notes that a browser tab has left the caller's disputes, or one of them. A lease ends when its last
 * tab leaves, or at once if no tab is named.
 */
export async function leaveDisputes(
  { db, project, userId }: ProjectContext,
  tab: string | undefined,
  runId?: number,
): Promise<void> {
  const remaining = Prisma.sql`array_remove("rulingLeaseTabs", ${tab ?? null}::text)`;
  const stays = Prisma.sql`${Boolean(tab)}::boolean AND cardinality(${remaining}) > 0`;
  await db.$executeRaw`
    UPDATE "Run" SET "rulingLeaseTabs" = ${remaining},
      "rulingLeaseUserId" = CASE WHEN ${stays} THEN "rulingLeaseUserId" END,
      "rulingLeaseUntil" = CASE WHEN ${stays} THEN "rulingLeaseUntil" END
    WHERE "projectId" = ${project.id} AND state = 'disputed' AND "rulingLeaseUserId" = ${userId}
      AND id = coalesce(${runId ?? null}::int, id)`;
}
