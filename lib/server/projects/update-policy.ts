import * as contracts from '@/lib/core/api/projects';
import type { Policy } from '@/lib/core/protocol/policy';
import { reviewsFor } from '@/lib/core/protocol/queue';
import { settleRuns } from '../labels/settle-runs';
import type { Project } from '../platform/context';
import { json, type Db } from '../platform/db';
import { operation } from '../platform/operation';

const COUNT_KEYS: (keyof Policy)[] = ['reviewers', 'overlap'];
const DISPUTE_KEYS: (keyof Policy)[] = [
  'tolerance',
  'spotCheck',
  'disputeProcessQuality',
  'disputeOutcomeQuality',
  'disputeCriticalNodes',
];

/**
 * Gives the policy's reviewer count to runs that no batch governs and no adjudicator has in hand:
 * to those in the queue, to the failed and unknown ones waiting outside it, or to both.
 */
async function requeue(
  db: Db,
  project: Project,
  { queued, waiting }: { queued: boolean; waiting: boolean },
): Promise<number[]> {
  if (!queued && !waiting) return [];
  const runs = await db.run.findMany({
    where: {
      projectId: project.id,
      batchId: null,
      purpose: 'corpus',
      state: { notIn: ['ruled', 'excluded'] },
      rulings: { none: { status: 'proposed' } },
      AND: { OR: [{ rulingLeaseUntil: null }, { rulingLeaseUntil: { lt: new Date() } }] },
      OR: [
        ...(queued ? [{ reviewsWanted: { gt: 0 } }] : []),
        ...(waiting ? [{ reviewsWanted: 0, outcome: { not: 'succeeded' as const } }] : []),
      ],
    },
    select: { id: true, digest: true, reviewsWanted: true },
  });
  const changes = runs
    .map((run) => ({ ...run, wanted: reviewsFor(run.digest, project.policy) }))
    .filter((run) => run.wanted !== run.reviewsWanted);
  const ids = changes.map((run) => run.id);
  await db.$executeRaw`
    UPDATE "Run" r SET "reviewsWanted" = c.wanted
    FROM unnest(${ids}::int[], ${changes.map((run) => run.wanted)}::int[]) AS c(id, wanted)
    WHERE r.id = c.id`;
  return ids;
}

export const updatePolicy = operation(
  contracts.updatePolicy,
  async (ctx, input) => {
    const { db } = ctx;
    const before = ctx.project.policy;
    const changes = Object.entries(input.policy).filter(
      ([key, value]) => value !== undefined && value !== before[key as keyof Policy],
    );
    const policy: Policy = { ...before, ...Object.fromEntries(changes) };
    const project = { ...ctx.project, policy };
    const changed = (keys: (keyof Policy)[]): boolean =>
      keys.some((key) => policy[key] !== before[key]);
    await db.project.update({ where: { id: project.id }, data: { policy: json(policy) } });

    const requeued = await requeue(db, project, {
      queued: changed(COUNT_KEYS),
      waiting: policy.autoQueue && !before.autoQueue,
    });
    const rejudged = changed(DISPUTE_KEYS)
      ? await db.run.findMany({
          where: { projectId: project.id, state: { in: ['agreed', 'disputed'] } },
          select: { id: true },
        })
      : [];
    await settleRuns(db, project, [...requeued, ...rejudged.map((run) => run.id)]);
    await ctx.audit({ detail: Object.fromEntries(changes) });
    return policy;
  },
  { lock: 'alone' },
);
