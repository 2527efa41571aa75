import * as contracts from '@/lib/core/api/dashboard';
import { describeCorpus, POSITION_BINS, type CorpusCell } from '@/lib/core/dashboard/corpus';
import { forecast } from '@/lib/core/dashboard/forecast';
import { findObstacles } from '@/lib/core/dashboard/obstacles';
import { compareArms, medianSeconds } from '@/lib/core/dashboard/times';
import { can } from '@/lib/core/protocol/permissions';
import { RUN_STATES, type RunState } from '@/lib/core/protocol/run-state';
import { projectTaxonomies } from '../labels/current-guideline';
import {
  closedRuns,
  countBlindRuns,
  HELD_BACK,
  rulingsOf,
  visibleRuns,
  type Viewer,
} from '../labels/visibility';
import { Prisma } from '../platform/db';
import { keptOperation, projectThisMinute } from '../platform/kept/kept-operation';
import { loadActivity, loadAnnotators, loadArms, loadTimes } from './load-activity';
import { loadDisputeReasons, loadStaffing, loadWorkload } from './staffing';

/** The run has a final label and is no control. */
export const IN_CORPUS = Prisma.sql`(r."finalVerdict" IS NOT NULL AND r.purpose <> 'control')`;

/** The tenth of the run that holds its decisive step, whose position is (step - 1) / (steps - 1). */
export const POSITION = Prisma.sql`CASE WHEN r."finalVerdict" = 'decisive'
  THEN least(${POSITION_BINS - 1}::int,
    ${POSITION_BINS}::int * (r."finalStep" - 1) / greatest(1, r."stepCount" - 1)) END`;

export function loadCorpus(viewer: Viewer): Promise<CorpusCell[]> {
  return viewer.db.$queryRaw`
    SELECT r.benchmark, r.model, r."finalVerdict" AS verdict, r."finalClass" AS "failureClass",
      ${POSITION} AS bin, count(*)::int
    FROM ${closedRuns(viewer)} r WHERE ${IN_CORPUS}
    GROUP BY 1, 2, 3, 4, 5`;
}

/** Each ruled run with its kind of dispute. A data set's final label settled no dispute here. */
export const disputeKindsOf = (viewer: Viewer): Prisma.Sql =>
  Prisma.sql`(SELECT r.id, coalesce(g."disputeKind", 'unstated') AS kind
    FROM ${rulingsOf(viewer)} g JOIN ${closedRuns(viewer)} r ON r.id = g."runId"
    WHERE g.status = 'standing' AND r.state = 'ruled'
      AND (g."userId" IS NOT NULL OR g."disputeKind" IS NOT NULL))`;

export function countDisputeKinds(viewer: Viewer): Promise<contracts.Dashboard['disputeKinds']> {
  return viewer.db.$queryRaw`
    SELECT kind, count(*)::int FROM ${disputeKindsOf(viewer)} k GROUP BY 1 ORDER BY 2 DESC, 1`;
}

async function countStates(viewer: Viewer): Promise<Record<RunState, number>> {
  const rows = await viewer.db.$queryRaw<{ state: RunState; count: number }[]>`
    SELECT r.state::text, count(*)::int FROM ${visibleRuns(viewer)} r GROUP BY r.state`;
  const count = (state: RunState): number => rows.find((row) => row.state === state)?.count ?? 0;
  return Object.fromEntries(RUN_STATES.map((state) => [state, count(state)])) as Record<
    RunState,
    number
  >;
}

export const getDashboard = keptOperation(
  contracts.getDashboard,
  async (ctx, filter) => {
    const now = Date.now();
    // In two rounds, so that one dashboard never takes most of the pool from people reviewing.
    const [states, hiddenRuns, workload, staffing, activity] = await Promise.all([
      countStates(ctx),
      countBlindRuns(ctx),
      loadWorkload(ctx),
      loadStaffing(ctx),
      loadActivity(ctx, now),
    ]);
    const [times, arms, annotators, reasons, corpus, taxonomies] = await Promise.all([
      loadTimes(ctx),
      loadArms(ctx),
      can(ctx.roles, 'manage') ? loadAnnotators(ctx) : [],
      loadDisputeReasons(ctx),
      loadCorpus(ctx),
      projectTaxonomies(ctx.db, ctx.project.id),
    ]);

    const closed = states.agreed + states.single + states.ruled + states.disputed;
    const reviewing = workload.reviewsLeft > 0 || closed === 0;
    return {
      states,
      hiddenRuns,
      heldBack: await countBlindRuns(ctx, HELD_BACK),
      obstacles: findObstacles({ ...staffing, reviewing }, ctx.project.policy),
      throughput: activity.throughput,
      medianSeconds: medianSeconds(times),
      annotators,
      backlog: { oldestDays: workload.oldestDisputeDays, reasons },
      disputeKinds: await countDisputeKinds(ctx),
      forecast: forecast(
        { ...activity.reviews, left: workload.reviewsLeft, blocked: staffing.unreviewable > 0 },
        {
          ...activity.rulings,
          left: states.disputed + workload.disputesExpected,
          blocked: staffing.unrulable > 0,
        },
        now,
      ),
      corpus: describeCorpus(corpus, filter, taxonomies),
      arms: compareArms(arms),
    };
  },
  { version: projectThisMinute },
);
