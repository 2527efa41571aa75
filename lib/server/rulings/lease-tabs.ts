import type { ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';
import { NO_RULING_LEASE } from './may-rule';

/** Notes a tab on the lease just taken or renewed. `run` is the row as it was before that. */
export async function addTab(ctx: ProjectContext, run: Row.Run, tab?: string): Promise<void> {
  const renewed =
    run.rulingLeaseUserId === ctx.userId && (run.rulingLeaseUntil?.getTime() ?? 0) > Date.now();
  const tabs = new Set([...(renewed ? run.rulingLeaseTabs : []), ...(tab ? [tab] : [])]);
  await ctx.db.run.updateMany({ where: { id: run.id }, data: { rulingLeaseTabs: [...tabs] } });
}

/**
 * Takes a tab off the caller's leases, or off that on one run. A lease ends with its last tab, or at
 * once when no tab is named.
 */
export async function leaveDisputes(
  { db, project, userId }: ProjectContext,
  tab: string | undefined,
  runId?: number,
): Promise<void> {
  const held = await db.$queryRaw<{ id: number; tabs: string[] }[]>`
    UPDATE "Run" SET "rulingLeaseTabs" = array_remove("rulingLeaseTabs", ${tab ?? null}::text)
    WHERE "projectId" = ${project.id} AND state = 'disputed' AND "rulingLeaseUserId" = ${userId}
      AND id = coalesce(${runId ?? null}::int, id)
    RETURNING id, "rulingLeaseTabs" AS tabs`;
  const left = held.filter(({ tabs }) => !tab || tabs.length === 0).map(({ id }) => id);
  if (left.length) await db.run.updateMany({ where: { id: { in: left } }, data: NO_RULING_LEASE });
}
