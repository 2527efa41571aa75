import { buffer } from 'node:stream/consumers';
import * as contracts from '@/lib/core/api/live';
import { isRefusal, Refusal } from '@/lib/core/errors';
import { groupBy } from '@/lib/core/group-by';
import { storableText } from '@/lib/core/trace/text';
import { LIMITS, tooLarge, withinLimit } from '@/lib/formats/limits';
import type { OtlpSpan } from '@/lib/formats/opentelemetry';
import type { Project } from '../../../platform/context';
import { transaction, type Db } from '../../../platform/db';
import { operation } from '../../../platform/operation';
import { defineTask } from '../../../platform/tasks/define-task';
import { ensureLiveRun, QUICK_BYTES, updateLiveRun } from '../live-run';
import { isGzip, readRequest, REQUEST_BYTES, type Encoding } from './read-request';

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
    if (bytes > LIMITS.runBytes) throw tooLarge(`The trace ${traceId}`, LIMITS.runBytes);
    return { liveRunId, spanId, body };
  });
  await db.liveSpan.createMany({ data });
  await updateLiveRun(db, live, {
    bytes,
    spanCount: { increment: data.length },
    unreadSpans: { increment: data.length },
    heardAt: new Date(),
    closedBy: null,
  });
}

interface Batch {
  project: Project;
  encoding: Encoding;
  bytes: Uint8Array;
}

async function storeBatch({ project, encoding, bytes }: Batch) {
  const { spans, rejected } = await readRequest(bytes, encoding);
  const traces = groupBy(spans, (span) => span.traceId);
  // Each trace has its own transaction. If the request fails halfway, the exporter's retry completes it.
  for (const [traceId, own] of traces) {
    try {
      await transaction((tx) => storeSpans(tx, project, traceId, own));
    } catch (error) {
      if (!isRefusal(error) || error.code === 'unavailable') throw error;
      own.forEach(() => rejected.push(error.message));
    }
  }
  const errorMessage = storableText([...new Set(rejected)].slice(0, 5).join(' '));
  return { traces: traces.size, rejectedSpans: rejected.length, errorMessage };
}

const storeLargeBatch = defineTask('live.largeBatch', (_actor, batch: Batch) => storeBatch(batch));

export const receiveSpans = operation(contracts.receiveSpans, async (ctx, { encoding }) => {
  const bytes = await buffer(withinLimit(ctx.body ?? [], 'The request', REQUEST_BYTES));
  const batch = { project: ctx.project, encoding, bytes };
  const { traces, rejectedSpans, errorMessage } =
    bytes.length > QUICK_BYTES || isGzip(bytes)
      ? await storeLargeBatch(ctx.actor, batch)
      : await storeBatch(batch);
  await ctx.audit({ detail: { traces, rejectedSpans } });
  return rejectedSpans ? { partialSuccess: { rejectedSpans, errorMessage } } : {};
});
