import * as contracts from '@/lib/core/api/live';
import { isRefusal } from '@/lib/core/errors';
import { groupBy } from '@/lib/core/group-by';
import { storableText } from '@/lib/core/trace/text';
import { transaction } from '../../platform/db';
import { operation } from '../../platform/operation';
import { readRequest } from './read-request';
import { storeSpans } from './store-spans';

export const receiveSpans = operation(contracts.receiveSpans, async (ctx, input) => {
  const { spans, rejected } = await readRequest(ctx.body, input.encoding);
  const traces = groupBy(spans, (span) => span.traceId);
  // A transaction a trace: if the request fails halfway, the exporter's retry completes it.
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
