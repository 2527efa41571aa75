// A batch only stores its spans. A late span can belong anywhere in a run, so the steps and the
// warning are worked out from the whole trace: by the worker, or first by whoever needs them.
import { setTimeout as sleep } from 'node:timers/promises';
import { clip } from '@/lib/core/reading/code-points';
import { ABSTAIN } from '@/lib/eval/method';
import { LIVE_LABELS } from '../../labels/visibility';
import { db, transaction, type Db, type Prisma } from '../../platform/db';
import { log } from '../../platform/log';
import { assembleRun } from './assemble';
import { LATEST_STEPS, updateLiveRun, WITH_RUN, type LiveRow } from './live-run';
import { toWarning } from './live-view';
import { newTracker } from './tracker';

/** What the spans stored so far make of a live run's row and its shown steps. */
async function readTrace(db: Db, live: LiveRow) {
  // How a run ended changes neither its steps nor its warning.
  const { spans, ...made } = await assembleRun(db, { ...live, ending: null });
  if ('problem' in made) return { spans, columns: made };
  const { steps, task } = made.run;
  const tracker = await newTracker(db, live, made.run);
  const warning = toWarning(steps.map((step) => tracker.push(step)).at(-1) ?? ABSTAIN);
  return {
    spans,
    columns: { stepCount: steps.length, spanTask: clip(task, 300), warning, problem: null },
    shown: steps.filter(
      ({ number }) => number > steps.length - LATEST_STEPS || number === warning.suspectStep,
    ),
  };
}

/**
 * Makes a run's steps and warning take in every span that `live` counts. It needs a transaction,
 * and locks the run only once it has read the trace, so that no batch waits for the reading.
 */
export async function catchUp(db: Db, live: LiveRow): Promise<LiveRow> {
  if (!live.unreadSpans) return live;
  const { spans, columns, shown } = await readTrace(db, live);
  const liveRunId = live.id;
  // Spans are only ever added, so of two readings the one with more of them is the later.
  const isLater = await db.$executeRaw`
    UPDATE "LiveRun" SET "unreadSpans" = "spanCount" - ${spans}::int
    WHERE id = ${liveRunId} AND "spanCount" - "unreadSpans" < ${spans}::int`;
  if (!isLater)
    return db.liveRun.findUniqueOrThrow({
      where: { id: liveRunId },
      include: WITH_RUN,
      omit: LIVE_LABELS,
    });
  if (shown) {
    await db.liveStep.deleteMany({ where: { liveRunId } });
    await db.liveStep.createMany({
      data: shown.map((step) => {
        return { liveRunId, number: step.number, body: JSON.stringify(step), stamp: '' };
      }),
    });
  }
  return updateLiveRun(db, live, columns);
}

/** `catchUp` for a caller that is in no transaction. */
export async function caughtUp(live: LiveRow): Promise<LiveRow> {
  return live.unreadSpans ? transaction((tx) => catchUp(tx, live)) : live;
}

/**
 * The worker leaves a trace alone for a time in proportion to its size. A trace that grows steadily
 * is then longer by a fixed factor at each reading, so all of them together cost in proportion to
 * its length.
 */
function restMs({ spanCount, bytes }: LiveRow): number {
  return 3 * spanCount + bytes / 1000;
}

function isDue(): Prisma.LiveRunWhereInput {
  const rested = [{ nextReadAt: null }, { nextReadAt: { lte: new Date() } }];
  return { closedBy: null, unreadSpans: { gt: 0 }, OR: rested };
}

export async function tracesAreDue(): Promise<boolean> {
  return (await db().liveRun.findFirst({ where: isDue(), select: { id: true } })) !== null;
}

/** The worker's turn. What is unread is on the run's row, so a turn that is cut short loses nothing. */
export async function catchUpTraces(): Promise<void> {
  for (const { id } of await db().liveRun.findMany({ where: isDue(), select: { id: true } })) {
    const started = performance.now();
    const live = await db().liveRun.findUnique({
      where: { id },
      include: WITH_RUN,
      omit: LIVE_LABELS,
    });
    if (!live) continue;
    // Recorded first, so that other workers pass it by, and a reading that fails is not tried at once.
    const { count } = await db().liveRun.updateMany({
      where: { id, ...isDue() },
      data: { nextReadAt: new Date(Date.now() + restMs(live)) },
    });
    if (!count) continue;
    await caughtUp(live).catch((error) => log.error({ error, liveRun: id }, 'trace not read'));
    // However many traces there are, they get at most half of a worker's time.
    await sleep(performance.now() - started);
  }
}
