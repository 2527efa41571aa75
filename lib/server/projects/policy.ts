import * as contracts from '@/lib/core/api/projects';
import { EXPLORATORY_SETTINGS, needsDualReview } from '@/lib/core/protocol/exploratory';
import { can } from '@/lib/core/protocol/permissions';
import type { Policy } from '@/lib/core/protocol/policy';
import {
  addEffects,
  tallyChanges,
  type PolicyEffect,
  type RunChange,
} from '@/lib/core/protocol/policy-effect';
import { reviewsFor } from '@/lib/core/protocol/queue';
import type { RunState } from '@/lib/core/protocol/run-state';
import { projectTaxonomies } from '../labels/current-guideline';
import { lockRuns } from '../labels/find-run';
import { loadRunFacts, SETTLE_CHUNK, settleRuns, settleUnder } from '../labels/settle-runs';
import {
  blindSql,
  countRows,
  HELD_BACK,
  projectRunIds,
  RUNS,
  UNFILTERED,
  type Viewer,
} from '../labels/visibility';
import { oldAndNew } from '../platform/audit';
import { db, json, Prisma } from '../platform/db';
import { defineLargeChange } from '../platform/large-change';
import { operation } from '../platform/operation';
import { lockAlone } from '../platform/project-lock';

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

/** What a change of policy asks of the runs. */
interface RunWork {
  /** Queued runs get the new reviewer count. */
  recounts: boolean;
  /** Closed runs are judged by the new rules for a dispute. */
  rejudges: boolean;
  /** Failed runs enter the queue. */
  queues: boolean;
  holdLabels: boolean;
}

interface PolicyChange {
  policy: Policy;
  /** The settings that differ from the project's. */
  changes: Partial<Policy>;
  work: RunWork;
}

interface RunPlan {
  /** The new reviewer count of each run whose count changes. */
  counts: Map<number, number>;
  /** Every run to settle again. */
  runIds: number[];
  effect: Omit<PolicyEffect, 'holdsLabels'>;
}

function loadRuns(viewer: Viewer, ids: number[]): Promise<PolicyRun[]> {
  const all = UNFILTERED.bulkChange;
  return viewer.db.$queryRaw<PolicyRun[]>`
    SELECT r.id, r.digest, r.state::text, r."closedAt" IS NOT NULL AS closed, r."reviewsWanted",
      ${blindSql(viewer)} AS blind, r.outcome <> 'succeeded' AS failed,
      r."batchId" IS NULL AND r.purpose = 'corpus' AND r.state NOT IN ('ruled', 'excluded')
        AND (r."rulingLeaseUntil" IS NULL OR r."rulingLeaseUntil" < now())
        AND NOT EXISTS (SELECT 1 FROM ${all.rulings} g WHERE g."runId" = r.id AND g.status = 'proposed')
        AS "followsPolicy"
    FROM ${all.runs} r WHERE r.id = ANY(${ids}::int[])`;
}

/** Settles the runs under the new policy without storing anything. */
async function simulate(
  { db, project }: Viewer,
  runs: PolicyRun[],
  policy: Policy,
  counts: RunPlan['counts'],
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

async function readChange(
  viewer: Viewer,
  asked: { policy: Partial<Policy>; holdLabels?: boolean },
): Promise<PolicyChange> {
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
  const work = {
    recounts: COUNT_KEYS.some((key) => key in changes),
    rejudges: DISPUTE_KEYS.some((key) => key in changes),
    queues: changes.autoQueue === true,
    holdLabels: asked.holdLabels ?? (await someoneReviewsAndReads(viewer)),
  };
  return { policy: { ...before, ...changes }, changes, work };
}

async function runsToVisit(viewer: Viewer, work: RunWork): Promise<number[]> {
  const needed = work.recounts || work.rejudges || work.queues;
  return needed ? projectRunIds(viewer, Prisma.sql`TRUE`) : [];
}

/** What the change does to these runs, which a preview shows and saving stores. */
async function planRuns(
  viewer: Viewer,
  policy: Policy,
  { recounts, rejudges, queues }: RunWork,
  ids: number[],
): Promise<RunPlan> {
  const runs = ids.length ? await loadRuns(viewer, ids) : [];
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
    counts,
    runIds: affected.map(({ id }) => id),
    effect: {
      ...tallyChanges(await simulate(viewer, affected, policy, counts)),
      kept: differing.filter((run) => !run.followsPolicy && !run.blind).length,
    },
  };
}

/** Brings runs under the project's policy, which has just changed. */
async function applyPolicy(
  viewer: Viewer,
  work: RunWork,
  ids: number[],
): Promise<RunPlan['effect']> {
  const { db, project } = viewer;
  await lockRuns(db, ids);
  const { counts, runIds, effect } = await planRuns(viewer, project.policy, work, ids);
  await db.$executeRaw`
    UPDATE "Run" r SET "reviewsWanted" = c.wanted
    FROM unnest(${[...counts.keys()]}::int[], ${[...counts.values()]}::int[]) AS c(id, wanted)
    WHERE r.id = c.id`;
  await settleRuns(db, project, runIds, { holdLabels: work.holdLabels, locked: true });
  return effect;
}

const POLICY_CHANGE = 'policy';
const spreadPolicy = defineLargeChange(POLICY_CHANGE, applyPolicy);

/** FROM and WHERE for a new reviewer count that is on its way through the project's runs. */
function recountSql({ project }: Viewer): Prisma.Sql {
  return Prisma.sql`FROM "LargeChange" WHERE "projectId" = ${project.id}
    AND kind = ${POLICY_CHANGE} AND input @> '{"recounts": true}'`;
}

/**
 * Gives a locked run the policy's reviewer count, if that has yet to reach it, so that no review is
 * judged by the old one. Returns whether it had to.
 */
export async function recountNow(viewer: Viewer, runId: number): Promise<boolean> {
  const [change] = await viewer.db.$queryRaw<{ input: RunWork }[]>`
    SELECT input ${recountSql(viewer)} AND "doneUpTo" < ${runId}`;
  if (change) await applyPolicy(viewer, change.input, [runId]);
  return change !== undefined;
}

/** A new reviewer count has yet to reach the run `r`, and may leave it no open place. */
export function mayLosePlacesSql(viewer: Viewer): Prisma.Sql {
  const { reviewers, overlap } = viewer.project.policy;
  return Prisma.sql`(r.id > coalesce((SELECT "doneUpTo" ${recountSql(viewer)}), r.id)
    AND r."batchId" IS NULL AND r."closedAt" IS NULL
    AND r."reviewsWanted" - r."openSlots" >= ${overlap < 1 ? 1 : reviewers}::int)`;
}

function countHeldBack({ db, project }: Viewer): Promise<number> {
  return countRows(db, RUNS, Prisma.sql`r."projectId" = ${project.id} AND ${HELD_BACK}`);
}

export const previewPolicy = operation(contracts.previewPolicy, async (ctx, input) => {
  const { policy, work } = await readChange(ctx, input);
  const { effect } = await planRuns(ctx, policy, work, await runsToVisit(ctx, work));
  return {
    policy,
    effect: { ...effect, holdsLabels: work.holdLabels },
    heldBack: await countHeldBack(ctx),
  };
});

export const updatePolicy = operation(
  contracts.updatePolicy,
  async (ctx, input) => {
    const { policy, changes, work } = await readChange(ctx, input);
    await lockAlone(ctx);
    await ctx.db.project.update({ where: { id: ctx.project.id }, data: { policy: json(policy) } });
    const finish = await spreadPolicy(ctx, work, await runsToVisit(ctx, work));
    await ctx.audit({ detail: oldAndNew(ctx.project.policy, changes) });
    return async () => ({
      ...policy,
      effect: { ...addEffects(await finish()), holdsLabels: work.holdLabels },
      heldBack: await countHeldBack({ ...ctx, db: db() }),
    });
  },
  { lock: 'turn' },
);

const showLabels = defineLargeChange('show-labels', async ({ db, project }, _input, ids) => {
  await lockRuns(db, ids);
  await db.$executeRaw`
    UPDATE "Run" r SET "labelsShown" = true WHERE r.id = ANY(${ids}::int[]) AND ${HELD_BACK}`;
  // Settling a closed run whose labels are shown makes its reviews final.
  await settleRuns(db, project, ids, { locked: true });
});

export const showHeldLabels = operation(
  contracts.showHeldLabels,
  async (ctx) => {
    const held = await projectRunIds(ctx, HELD_BACK);
    await showLabels(ctx, {}, held);
    await ctx.audit({ detail: { runs: held.length } });
    return { shown: held.length };
  },
  { lock: 'turn' },
);
