import * as contracts from '@/lib/core/api/live';
import { isRefusal, Refusal } from '@/lib/core/errors';
import { groupBy } from '@/lib/core/group-by';
import { clip } from '@/lib/core/reading/code-points';
import { storableText } from '@/lib/core/trace/text';
import { ABSTAIN } from '@/lib/eval/method';
import { tooLarge } from '@/lib/formats/limits';
import type { OtlpSpan } from '@/lib/formats/opentelemetry';
import type { Project } from '../../../platform/context';
import { transaction, type Db } from '../../../platform/db';
import { operation } from '../../../platform/operation';
import { assembleRun } from '../freeze';
import { ensureLiveRun, LATEST_STEPS, updateLiveRun, type LiveRow } from '../live-run';
import { newTracker } from '../tracker';
import { toWarning } from '../live-view';
import { readRequest } from './read-request';

const TRACE_BYTES = 200e6;

/** A late span can belong anywhere in a run, so its steps and its warning are worked out afresh. */
async function rereadTrace(db: Db, live: LiveRow): Promise<void> {
  const assembled = await assembleRun(db, live);
  if ('problem' in assembled) {
    await updateLiveRun(db, live, assembled);
    return;
  }
  const { steps, task } = assembled.run;
  const tracker = await newTracker(db, live, assembled.run);
  const warning = toWarning(steps.map((step) => tracker.push(step)).at(-1) ?? ABSTAIN);
  const liveRunId = live.id;
  await db.liveStep.deleteMany({ where: { liveRunId } });
  await db.liveStep.createMany({
    data: steps
      .filter(
        ({ number }) => number > steps.length - LATEST_STEPS || number === warning.suspectStep,
      )
      .map((step) => ({ liveRunId, number: step.number, body: JSON.stringify(step), stamp: '' })),
  });
  const spanTask = clip(task, 300);
  await updateLiveRun(db, live, { stepCount: steps.length, spanTask, warning, problem: null });
}

/** Stores those spans of one trace that are new. They open its run again if that was closed. */
async function storeSpans(
  db: Db,
  project: Project,
  traceId: string,
  spans: OtlpSpan[],
): Promise<void> {
  const live = await ensureLiveRun({ db, project }, traceId);
  if (live.stepCount && !live.spanCount) {
    throw new Refusal('conflict', `The run "${traceId}" is made of steps, and takes no spans.`);
  }
  const liveRunId = live.id;
  const fresh = new Map(spans.map((span) => [span.id, span]));
  const stored = await db.$queryRaw<{ spanId: string }[]>`
    SELECT "spanId" FROM "LiveSpan"
    WHERE "liveRunId" = ${liveRunId} AND "spanId" = ANY(${[...fresh.keys()]}::text[])`;
  for (const { spanId } of stored) fresh.delete(spanId);
  if (!fresh.size) return;

  let { bytes } = live;
  const data = [...fresh].map(([spanId, span]) => {
    const body = JSON.stringify(span);
    bytes += Buffer.byteLength(body);
    if (bytes > TRACE_BYTES) throw tooLarge(`The trace ${traceId}`, TRACE_BYTES);
    return { liveRunId, spanId, body };
  });
  await db.liveSpan.createMany({ data });
  const grown = { bytes, spanCount: live.spanCount + data.length, heardAt: new Date() };
  await rereadTrace(db, await updateLiveRun(db, live, { ...grown, closedBy: null }));
}

export const receiveSpans = operation(contracts.receiveSpans, async (ctx, input) => {
  const { spans, rejected } = await readRequest(ctx.body, input.encoding);
  const traces = groupBy(spans, (span) => span.traceId);
  // Each trace has its own transaction. If the request fails halfway, the exporter's retry completes it.
  for (const [traceId, own] of traces) {
    try {
      await transaction((tx) => storeSpans(tx, ctx.project, traceId, own));
    } catch (error) {
      if (!isRefusal(error) || error.code === 'unavailable') throw error;
      own.forEach(() => rejected.push(error.message));
    }
  }
  await ctx.audit({ detail: { traces: traces.size, rejectedSpans: rejected.length } });
  if (!rejected.length) return {};
  const errorMessage = storableText([...new Set(rejected)].slice(0, 5).join(' '));
  return { partialSuccess: { rejectedSpans: rejected.length, errorMessage } };
});
