import * as contracts from '@/lib/core/api/projects';
import { EXPLORATORY_SETTINGS, needsDualReview } from '@/lib/core/protocol/exploratory';
import { can } from '@/lib/core/protocol/permissions';
import type { Policy } from '@/lib/core/protocol/policy';
import { tallyChanges, type PolicyEffect, type RunChange } from '@/lib/core/protocol/policy-effect';
import { reviewsFor } from '@/lib/core/protocol/queue';
import type { RunState } from '@/lib/core/protocol/run-state';
import { projectTaxonomies } from '../labels/current-guideline';
import { loadRunFacts, SETTLE_CHUNK, settleRuns, settleUnder } from '../labels/settle-runs';
import {
  blindSql,
  countRows,
  HELD_BACK,
  RUNS,
  UNFILTERED,
  type Viewer,
} from '../labels/visibility';
import { oldAndNew } from '../platform/audit';
import { json, Prisma } from '../platform/db';
import { operation } from '../platform/operation';

const COUNT_KEYS: (keyof Policy)[] = ['reviewers', 'overlap'];
const DISPUTE_KEYS: (keyof Policy)[] = [
  'tolerance',
  'spotCheck',
  'disputeProcessQuality',
  'disputeOutcomeQuality',
  'disputeCriticalNodes',
];

interface PolicyRun {
  id: number;
  digest: string;
  state: RunState;
  closed: boolean;
  blind: boolean;
  reviewsWanted: number;
  failed: boolean;
  /** It is a corpus run, is in no batch, and nobody is ruling on it. */
  followsPolicy: boolean;
}

export interface PolicyPlan {
  policy: Policy;
  /** The settings that differ from the project's. */
  changes: Partial<Policy>;
  /** The new reviewer count of each run whose count changes. */
  counts: Map<number, number>;
  /** Every run to settle again. */
  runIds: number[];
  effect: PolicyEffect;
}

function loadRuns(viewer: Viewer): Promise<PolicyRun[]> {
  const all = UNFILTERED.bulkChange;
  return viewer.db.$queryRaw<PolicyRun[]>`
    SELECT r.id, r.digest, r.state::text, r."closedAt" IS NOT NULL AS closed, r."reviewsWanted",
      ${blindSql(viewer)} AS blind, r.outcome <> 'succeeded' AS failed,
      r."batchId" IS NULL AND r.purpose = 'corpus' AND r.state NOT IN ('ruled', 'excluded')
        AND (r."rulingLeaseUntil" IS NULL OR r."rulingLeaseUntil" < now())
        AND NOT EXISTS (SELECT 1 FROM ${all.rulings} g WHERE g."runId" = r.id AND g.status = 'proposed')
        AS "followsPolicy"
    FROM ${all.runs} r WHERE r."projectId" = ${viewer.project.id}`;
}

/** Settles the runs under the new policy without storing anything. */
async function simulate(
  { db, project }: Viewer,
  runs: PolicyRun[],
  { policy, counts }: Pick<PolicyPlan, 'policy' | 'counts'>,
): Promise<RunChange[]> {
  const taxonomies = await projectTaxonomies(db, project.id);
  const changes: RunChange[] = [];
  for (let start = 0; start < runs.length; start += SETTLE_CHUNK) {
    const some = new Map(runs.slice(start, start + SETTLE_CHUNK).map((run) => [run.id, run]));
    for (const facts of await loadRunFacts(db, project, [...some.keys()])) {
      const before = some.get(facts.key);
      if (!before) continue;
      const reviewsWanted = counts.get(facts.key) ?? facts.reviewsWanted;
      const { state, closed } = settleUnder({ ...facts, reviewsWanted }, policy, taxonomies);
      changes.push({
        before,
        after: { state, closed },
        blind: before.blind,
        recounted: counts.has(facts.key),
      });
    }
  }
  return changes;
}

/** Whether anyone would lose runs to review if their labels were shown. */
async function someoneReviewsAndReads({ db, project }: Viewer): Promise<boolean> {
  const members = await db.member.findMany({ where: { projectId: project.id } });
  return members.some(({ roles }) => can(roles, 'review') && can(roles, 'readLabels'));
}

/** The whole change, which a preview shows and saving stores. */
async function planPolicy(
  viewer: Viewer,
  asked: { policy: Partial<Policy>; holdLabels?: boolean },
): Promise<PolicyPlan> {
  const before = viewer.project.policy;
  const changes: Partial<Policy> = Object.fromEntries(
    Object.entries(asked.policy).filter(
      ([key, value]) => value !== undefined && value !== before[key as keyof Policy],
    ),
  );
  const absent = (Object.keys(changes) as (keyof Policy)[]).find(
    (key) => viewer.project.exploratory && !EXPLORATORY_SETTINGS.includes(key),
  );
  if (absent) throw needsDualReview(`The setting "${absent}"`);
  const policy = { ...before, ...changes };
  const recounts = COUNT_KEYS.some((key) => key in changes);
  const rejudges = DISPUTE_KEYS.some((key) => key in changes);
  const queues = changes.autoQueue === true;

  const runs = recounts || rejudges || queues ? await loadRuns(viewer) : [];
  const differing = runs.filter(
    (run) =>
      (run.reviewsWanted > 0 ? recounts : queues && run.failed) &&
      run.reviewsWanted !== reviewsFor(run.digest, policy),
  );
  const counts = new Map(
    differing
      .filter((run) => run.followsPolicy)
      .map((run) => [run.id, reviewsFor(run.digest, policy)]),
  );
  const affected = runs.filter(
    ({ id, state }) => counts.has(id) || (rejudges && (state === 'agreed' || state === 'disputed')),
  );
  return {
    ...{ policy, changes, counts },
    runIds: affected.map(({ id }) => id),
    effect: {
      ...tallyChanges(await simulate(viewer, affected, { policy, counts })),
      kept: differing.filter((run) => !run.followsPolicy && !run.blind).length,
      holdsLabels: asked.holdLabels ?? (await someoneReviewsAndReads(viewer)),
    },
  };
}

function countHeldBack({ db, project }: Viewer): Promise<number> {
  return countRows(db, RUNS, Prisma.sql`r."projectId" = ${project.id} AND ${HELD_BACK}`);
}

export const previewPolicy = operation(contracts.previewPolicy, async (ctx, input) => {
  const { policy, effect } = await planPolicy(ctx, input);
  return { policy, effect, heldBack: await countHeldBack(ctx) };
});

export const updatePolicy = operation(
  contracts.updatePolicy,
  async (ctx, input) => {
    const { db } = ctx;
    const { policy, changes, counts, runIds, effect } = await planPolicy(ctx, input);
    await db.project.update({ where: { id: ctx.project.id }, data: { policy: json(policy) } });
    await db.$executeRaw`
    UPDATE "Run" r SET "reviewsWanted" = c.wanted
    FROM unnest(${[...counts.keys()]}::int[], ${[...counts.values()]}::int[]) AS c(id, wanted)
    WHERE r.id = c.id`;
    await settleRuns(db, { ...ctx.project, policy }, runIds, { holdLabels: effect.holdsLabels });
    await ctx.audit({ detail: oldAndNew(ctx.project.policy, changes) });
    return { ...policy, effect, heldBack: await countHeldBack(ctx) };
  },
  { lock: 'alone' },
);

export const showHeldLabels = operation(
  contracts.showHeldLabels,
  async (ctx) => {
    const shown = await ctx.db.$queryRaw<{ id: number }[]>`
    UPDATE "Run" r SET "labelsShown" = true
    WHERE r."projectId" = ${ctx.project.id} AND ${HELD_BACK} RETURNING r.id`;
    // Settling a closed run whose labels are shown makes its reviews final.
    await settleRuns(
      ctx.db,
      ctx.project,
      shown.map(({ id }) => id),
    );
    await ctx.audit({ detail: { runs: shown.length } });
    return { shown: shown.length };
  },
  { lock: 'alone' },
);
