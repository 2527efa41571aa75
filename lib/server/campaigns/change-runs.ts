import type { BulkResult, RunScope } from '@/lib/core/api/run-table';
import * as contracts from '@/lib/core/api/run-table';
import { Refusal } from '@/lib/core/errors';
import type { RunState } from '@/lib/core/protocol/run-state';
import type { Skip } from '@/lib/core/run-table/bulk-actions';
import { lockRuns } from '../labels/find-run';
import { settleRuns } from '../labels/settle-runs';
import { closedSql, UNFILTERED, visibleSql } from '../labels/visibility';
import { nobodyToRuleSql } from '../labels/who-rules';
import type { ProjectContext } from '../platform/context';
import { Prisma } from '../platform/db';
import { defineLargeChange, type ChangeScope } from '../platform/large-change';
import { operation, type Reply } from '../platform/operation';
import { auditEachRun } from '../projects/audit-log';
import { NO_RULING_LEASE } from '../rulings/dispute-lease';
import { runTable, scopeSql } from '../runs/list-runs';

interface Change {
  /** Conditions on the runs that it leaves alone. The first condition that holds gives the cause. */
  skips: Partial<Record<Skip, Prisma.Sql>>;
  set: Prisma.RunUpdateManyMutationInput;
  detail?: object;
  /** SQL for a JSON object of the values that it replaces, for each run's log. */
  was?: Prisma.Sql;
}

/** The run can be asked for this many reviews without losing a dispute or a ruling. */
export function mayAskSql(reviews: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(r.purpose IN ('corpus', 'control') AND NOT r."everPinned"
    AND (r.state IN ('unqueued', 'open')
      OR (r.state IN ('single', 'agreed') AND r."reviewsIn" < ${reviews})))`;
}

const stateIs = (...states: RunState[]): Prisma.Sql =>
  Prisma.sql`r.state::text = ANY(${states}::text[])`;

interface Effect {
  id: number;
  visible: boolean;
  why: Skip | null;
  nobodyToRule: boolean;
}

function loadEffects(ctx: ChangeScope, ids: number[], { skips, set }: Change): Promise<Effect[]> {
  const causes = Object.entries(skips).map(
    ([why, holds]) => Prisma.sql`WHEN ${holds} THEN ${why}::text`,
  );
  const stuck = set.referral ? nobodyToRuleSql(ctx.project) : Prisma.sql`FALSE`;
  return ctx.db.$queryRaw`
    SELECT r.id, ${visibleSql(ctx)} AS visible, CASE ${Prisma.join(causes, ' ')} END AS why,
      ${stuck} AS "nobodyToRule"
    FROM ${UNFILTERED.bulkChange.runs} r WHERE r.id = ANY(${ids}::int[])`;
}

function summarise(effects: Effect[]): BulkResult {
  const told = effects.filter(({ visible }) => visible);
  const changed = told.filter(({ why }) => why === null);
  const counts = new Map<Skip, number>();
  for (const { why } of told) if (why) counts.set(why, (counts.get(why) ?? 0) + 1);
  return {
    changed: changed.length,
    unchanged: told.length - changed.length,
    hidden: effects.length - told.length,
    skipped: [...counts]
      .map(([why, runs]) => ({ why, runs }))
      .sort((a, b) => b.runs - a.runs || a.why.localeCompare(b.why)),
    nobodyToRule: changed.filter(({ nobodyToRule }) => nobodyToRule).length,
  };
}

/**
 * The handler of one bulk action, which `describe` makes from the action's own settings. Its reply
 * does not say what it did to runs that the caller is blind to.
 */
function bulkAction<Settings extends object>(
  action: string,
  describe: (settings: Settings, scope: ChangeScope) => Change,
): (
  ctx: ProjectContext,
  input: Settings & RunScope & { preview: boolean },
) => Promise<Reply<BulkResult>> {
  const start = defineLargeChange(action, async (scope, settings: Settings, ids) => {
    const { db, project } = scope;
    const change = describe(settings, scope);
    await lockRuns(db, ids);
    const effects = await loadEffects(scope, ids, change);
    const changed = effects.filter(({ why }) => why === null).map(({ id }) => id);
    await auditEachRun(scope, changed, action, change.detail, change.was);
    await db.run.updateMany({ where: { id: { in: changed } }, data: change.set });
    await settleRuns(db, project, changed, { locked: true });
    return effects;
  });

  return async (ctx, input) => {
    const { runs, filter } = input;
    if (!runs && !filter) throw new Refusal('invalid', 'Give `runs`, or a `filter` ({} for all).');
    const chosen = await ctx.db.$queryRaw<{ id: number }[]>`
      SELECT r.id FROM ${runTable(ctx)} WHERE ${await scopeSql(ctx, { runs, filter })}`;
    const ids = chosen.map(({ id }) => id);
    const change = describe(input, ctx);
    if (input.preview) {
      await ctx.audit({ action: 'runs.preview' });
      return summarise(await loadEffects(ctx, ids, change));
    }
    const finish = await start(ctx, input, ids);
    await ctx.audit({ detail: { ...change.detail, runsChosen: ids.length } });
    return async () => summarise((await finish()).flat());
  };
}

const IN_TURN = { lock: 'turn' } as const;

function queueing(settings: { reviewers: number; includeSucceeded: boolean }): Change {
  const { reviewers, includeSucceeded } = settings;
  // Controls are treated as the failed runs around them are, or the queue would give them away.
  const wanted = Prisma.sql`(${includeSucceeded}::boolean OR r.outcome <> 'succeeded'
    OR r.purpose = 'control' OR r."reviewsWanted" > 0)`;
  return {
    skips: {
      excluded: stateIs('excluded'),
      calibration: Prisma.sql`r.purpose IN ('training', 'check')`,
      ruled: stateIs('ruled'),
      disputed: stateIs('disputed'),
      pinned: Prisma.sql`r."everPinned"`,
      succeeded: Prisma.sql`NOT ${wanted}`,
      enough_reviews: Prisma.sql`NOT ${mayAskSql(Prisma.sql`${reviewers}`)}`,
      same_count: Prisma.sql`r."reviewsWanted" = ${reviewers}`,
    },
    set: { reviewsWanted: reviewers },
    detail: { reviewers },
    was: Prisma.sql`jsonb_build_object('reviewers', r."reviewsWanted")`,
  };
}

function dequeueing(): Change {
  return {
    skips: {
      excluded: stateIs('excluded'),
      unqueued: stateIs('unqueued'),
      finished: Prisma.sql`r.state <> 'open'`,
    },
    set: { reviewsWanted: 0 },
    detail: { reviewers: 0 },
    was: Prisma.sql`jsonb_build_object('reviewers', r."reviewsWanted")`,
  };
}

function excluding({ reason }: { reason: string | null }): Change {
  const excluded = reason !== null;
  return {
    // A run that is already excluded keeps its own reason.
    skips: excluded
      ? { excluded: Prisma.sql`r."exclusionReason" IS NOT NULL` }
      : { not_excluded: Prisma.sql`r."exclusionReason" IS NULL` },
    set: { exclusionReason: reason, ...NO_RULING_LEASE },
    detail: { excluded, reason },
    was: excluded ? undefined : Prisma.sql`jsonb_build_object('reason', r."exclusionReason")`,
  };
}

function spotChecking(_settings: object, scope: ChangeScope): Change {
  return {
    skips: {
      excluded: stateIs('excluded'),
      ruled: stateIs('ruled'),
      disputed: stateIs('disputed'),
      unqueued: stateIs('unqueued'),
      unfinished: Prisma.sql`NOT (${stateIs('agreed', 'single')} AND ${closedSql(scope)})`,
    },
    set: { referral: 'spot_check', extraWanted: 0 },
  };
}

export const queueRuns = operation(
  contracts.queueRuns,
  bulkAction(contracts.queueRuns.id, queueing),
  IN_TURN,
);

export const dequeueRuns = operation(
  contracts.dequeueRuns,
  bulkAction(contracts.dequeueRuns.id, dequeueing),
  IN_TURN,
);

export const excludeRuns = operation(
  contracts.excludeRuns,
  bulkAction(contracts.excludeRuns.id, excluding),
  IN_TURN,
);

export const spotCheckRuns = operation(
  contracts.spotCheckRuns,
  bulkAction(contracts.spotCheckRuns.id, spotChecking),
  IN_TURN,
);
