import * as contracts from '@/lib/core/api/reviews';
import type { InputOf } from '@/lib/core/api/routes';
import { Refusal } from '@/lib/core/errors';
import type { ProjectContext } from '../platform/context';
import { Prisma } from '../platform/db';
import { operation } from '../platform/operation';
import { lockRun } from '../runs/find-run';
import { findAssignment, leaseEnd, takeLease } from './leases';

type Save = InputOf<typeof contracts.saveDraft.route>;

/** Stores the draft and renews the lease, unless the draft has since been changed elsewhere. */
async function write(
  ctx: ProjectContext,
  { run, draft, baseVersion, activeMs }: Save,
  condition: Prisma.Sql,
): Promise<{ runId: number; version: number } | undefined> {
  const sent = Prisma.sql`coalesce(${draft ? JSON.stringify(draft) : null}::jsonb, a.draft)`;
  const [saved] = await ctx.db.$queryRaw<{ runId: number; version: number }[]>`
    UPDATE "Assignment" a SET draft = ${sent},
      "draftVersion" = a."draftVersion" + (${sent} IS DISTINCT FROM a.draft)::int,
      "activeMs" = greatest(a."activeMs", ${activeMs}::int),
      "leaseUntil" = ${leaseEnd(ctx)}, "updatedAt" = now()
    WHERE a."userId" = ${ctx.userId} AND ${condition}
      AND a."runId" = (SELECT id FROM "Run" WHERE "projectId" = ${ctx.project.id} AND digest = ${run})
      AND (${sent} IS NOT DISTINCT FROM a.draft
        OR a."draftVersion" = coalesce(${baseVersion ?? null}::int, a."draftVersion"))
    RETURNING a."runId", a."draftVersion" AS version`;
  return saved;
}

export const saveDraft = operation(contracts.saveDraft, async (ctx, input) => {
  // The usual save changes no lease's state, so it need not wait for the run's lock.
  let saved = await write(ctx, input, Prisma.sql`a.state <> 'expired'`);
  let leaseLost = false;
  if (!saved) {
    const run = await lockRun(ctx, input.run);
    saved = await write(ctx, input, Prisma.sql`TRUE`);
    const held = await findAssignment(ctx, run.id);
    if (!saved) {
      throw new Refusal('conflict', 'This draft was changed somewhere else.', {
        draft: held.draft,
        version: held.draftVersion,
      });
    }
    leaseLost = held.state === 'expired' && !(await takeLease(ctx, run));
  }
  await ctx.audit({ runId: saved.runId });
  return { version: saved.version, leaseLost };
});
