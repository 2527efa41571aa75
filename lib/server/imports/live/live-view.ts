import {
  liveEndingSchema,
  liveOpeningSchema,
  warningSchema,
  type LiveReply,
  type LiveRun,
  type Warning,
} from '@/lib/core/api/live';
import { clip } from '@/lib/core/reading/code-points';
import type { Outcome } from '@/lib/core/trace/run';
import { storableText } from '@/lib/core/trace/text';
import { ABSTAIN, type Attribution } from '@/lib/eval/method';
import type { RunFacts } from '@/lib/formats/format';
import { liveWarnings } from '../../labels/visibility';
import type { ProjectContext } from '../../platform/context';
import type { LiveRow } from './live-run';

export function toWarning({ step, confidence, feedback }: Attribution): Warning {
  return { suspectStep: step, confidence, feedback: feedback ? storableText(feedback) : null };
}

/** The warnings that the caller may see, by live run. */
export async function loadWarnings(
  ctx: ProjectContext,
  runs: LiveRow[],
): Promise<Map<number, Warning>> {
  const rows = await ctx.db.$queryRaw<{ id: number; warning: unknown }[]>`
    SELECT * FROM ${liveWarnings(ctx)} w WHERE id = ANY(${runs.map(({ id }) => id)}::int[])`;
  return new Map(
    rows.map(({ id, warning }) => [id, warningSchema.parse(warning ?? toWarning(ABSTAIN))]),
  );
}

/** What the harness has stated about the run, on opening and on closing it. */
export function factsOf({ opening, ending }: LiveRow): RunFacts & { outcome: Outcome } {
  return {
    ...liveOpeningSchema.parse(opening ?? {}),
    ...liveEndingSchema.parse(ending ?? { outcome: 'unknown' }),
  };
}

function standingOf(live: LiveRow): Omit<LiveReply, keyof Warning> {
  const { sourceId: id, stepCount, problem, misreadings } = live;
  const state = live.closedBy ? 'closed' : 'open';
  return { id, state, stepCount, problem, misreadings, run: live.run?.digest ?? null };
}

export function toReply(live: LiveRow, warning = toWarning(ABSTAIN)): LiveReply {
  return { ...standingOf(live), ...warning };
}

export function toLiveRun(live: LiveRow, warning?: Warning): LiveRun {
  const { task = live.spanTask, outcome } = factsOf(live);
  return {
    ...standingOf(live),
    task: clip(task, 300),
    outcome: warning ? outcome : null,
    spanCount: live.spanCount,
    catchingUp: live.unreadSpans > 0,
    closedBy: live.closedBy,
    openedAt: live.openedAt.toISOString(),
    heardAt: live.heardAt.toISOString(),
    warning: warning ?? null,
  };
}
