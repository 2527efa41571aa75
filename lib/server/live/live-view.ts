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
import type { LiveRow } from './live-run';

export function toWarning({ step, confidence, feedback }: Attribution): Warning {
  return { suspectStep: step, confidence, feedback: feedback ? storableText(feedback) : null };
}

function warningOf({ warning }: LiveRow): Warning {
  return warning ? warningSchema.parse(warning) : toWarning(ABSTAIN);
}

/** What the harness has stated about the run, on opening and on closing it. */
export function factsOf({ opening, ending }: LiveRow): RunFacts & { outcome: Outcome } {
  return {
    ...liveOpeningSchema.parse(opening ?? {}),
    ...liveEndingSchema.parse(ending ?? { outcome: 'unknown' }),
  };
}

function standingOf(live: LiveRow): Omit<LiveReply, keyof Warning> {
  const { sourceId: id, stepCount, problem } = live;
  const state = live.closedBy ? 'closed' : 'open';
  return { id, state, stepCount, problem, run: live.run?.digest ?? null };
}

export function toReply(live: LiveRow): LiveReply {
  return { ...standingOf(live), ...warningOf(live) };
}

export function toLiveRun(live: LiveRow, showWarning: boolean): LiveRun {
  const { task = live.spanTask, outcome } = factsOf(live);
  return {
    ...standingOf(live),
    task: clip(task, 300),
    outcome: showWarning ? outcome : null,
    spanCount: live.spanCount,
    closedBy: live.closedBy,
    openedAt: live.openedAt.toISOString(),
    heardAt: live.heardAt.toISOString(),
    warning: showWarning ? warningOf(live) : null,
  };
}
