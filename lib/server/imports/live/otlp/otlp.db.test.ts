import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtoExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import type { ReadableSpan } from '@opentelemetry/sdk-trace-base';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { liveProject } from '@/test/support/live';
import { exportSpans, refundSpans } from '@/test/support/spans';
import { appendLiveSteps, closeLiveRun, getLiveRun, openLiveRun } from '../..';
import { MESSAGES } from './messages';
import { REQUEST_BYTES } from './read-request';
import { serveOtlp } from './serve-otlp';

const JSON_TYPE = 'application/json';
const PROTOBUF = 'application/x-protobuf';

let origin = '';
const server = createServer(async (incoming, outgoing) => {
  const headers = incoming.headers as Record<string, string>;
  const request = new Request(origin, { method: 'POST', headers, body: await buffer(incoming) });
  const reply = await serveOtlp(request, incoming.url!.split('/')[1]!);
  outgoing.writeHead(reply.status, Object.fromEntries(reply.headers));
  outgoing.end(await reply.bytes());
});
beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});
afterAll(() => void server.close());

type Options = NonNullable<ConstructorParameters<typeof JsonExporter>[0]>;

async function receiver(Exporter: typeof JsonExporter = ProtoExporter, compression = 'none') {
  const made = await liveProject();
  const { authorization } = made;
  const url = `${origin}/${made.project.slug}/v1/traces`;
  const spans = refundSpans();
  const options = { url, headers: { authorization }, compression } as Options;
  return {
    ...made,
    spans,
    target: { ...made.scope, id: spans[0]!.spanContext().traceId },
    send: (batch: ReadableSpan[]) => exportSpans(new Exporter(options), batch),
    post: (type: string, body: BodyInit, headers = {}) =>
      fetch(url, {
        method: 'POST',
        body,
        headers: { authorization, 'content-type': type, ...headers },
      }),
  };
}

describe('the OpenTelemetry exporters', () => {
  const digests = new Set<string>();

  it.each([
    ['protobuf', 'none', [0, 1, 2, 3], ProtoExporter],
    ['protobuf', 'gzip', [3, 2, 1, 0], ProtoExporter],
    ['JSON', 'none', [2, 0, 3, 1], JsonExporter],
    ['JSON', 'gzip', [1, 3, 0, 2], JsonExporter],
  ])('make the same run as %s, %s, in order %j', async (_, compression, order, Exporter) => {
    const made = await receiver(Exporter, compression);
    const { lead, harness, target, spans, send } = made;
    for (const at of order) await send([spans[at]!, spans[order[0]!]!]);
    await Promise.all([send(spans), send(spans)]);
    expect(await getLiveRun(lead, target)).toMatchObject({
      spanCount: 4,
      stepCount: 4,
      task: 'Please refund order 4821.',
      warning: { suspectStep: 2, confidence: 0.8 },
    });
    await closeLiveRun(harness, { ...target, outcome: 'failed' });
    const runs = await made.frozenRuns();
    expect(runs).toMatchObject([{ sourceId: target.id, outcome: 'failed', model: 'm-1' }]);
    expect(digests.add(runs[0]!.digest).size).toBe(1);
  });

  it('lose no fact that is stated after the close', async () => {
    const { harness, target, spans, send, frozenRuns } = await receiver();
    await send(spans);
    await closeLiveRun(harness, { ...target, outcome: 'failed' });
    await openLiveRun(harness, { ...target, benchmark: 'refunds' });
    expect(await frozenRuns()).toMatchObject([{ outcome: 'failed', benchmark: 'refunds' }]);
  });

  it('lose no span that arrives after the close', async () => {
    const { lead, harness, target, spans, send, fallSilent, frozenRuns } = await receiver();
    await openLiveRun(harness, { ...target, benchmark: 'refunds' });
    await send(spans.slice(0, 2));
    await closeLiveRun(harness, { ...target, outcome: 'failed' });
    await send(spans.slice(0, 2));
    expect((await getLiveRun(lead, target)).state).toBe('closed');
    await send(spans.slice(2));
    expect((await getLiveRun(lead, target)).state).toBe('open');
    await fallSilent();
    expect(await frozenRuns()).toMatchObject([
      { stepCount: 3, state: 'excluded' },
      { stepCount: 4, state: 'open', outcome: 'failed', benchmark: 'refunds' },
    ]);
  });
});

describe('the OTLP endpoint', () => {
  const traceId = 'ab'.repeat(16);
  const batch = (...spans: object[]) =>
    JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
  const good = { traceId, spanId: 'cd'.repeat(8), name: 'GET /health' };

  it('keeps the good spans of a batch and counts the others', async () => {
    const { lead, scope, post, fallSilent, frozenRuns } = await receiver();
    const reply = await post(JSON_TYPE, batch(good, { name: 'bare' }, { ...good, spanId: '00' }));
    expect([reply.status, await reply.json()]).toMatchObject([
      200,
      { partialSuccess: { rejectedSpans: 2, errorMessage: expect.stringContaining('"bare"') } },
    ]);
    await fallSilent();
    expect(await frozenRuns()).toEqual([]);
    expect(await getLiveRun(lead, { ...scope, id: traceId })).toMatchObject({
      spanCount: 1,
      problem: 'Its spans hold no model or tool call.',
    });
  });

  it('does not mix spans and appended steps in one run', async () => {
    const { harness, scope, target, spans, send, post } = await receiver();
    const steps = [{ number: 1, text: 'Hello' }];
    await send(spans);
    await expect(appendLiveSteps(harness, { ...target, steps })).rejects.toThrow(/made of spans/);
    await openLiveRun(harness, { ...scope, id: traceId });
    await appendLiveSteps(harness, { ...scope, id: traceId, steps });
    expect(await (await post(JSON_TYPE, batch(good))).text()).toContain('made of steps');
  });

  it.each<[number, string, string, () => BodyInit, object?]>([
    [200, 'an empty request', JSON_TYPE, () => '{}'],
    [200, 'an empty request', PROTOBUF, () => ''],
    [400, 'a cut body', JSON_TYPE, () => '{"resourceSpans": ['],
    [400, 'other JSON', JSON_TYPE, () => '{"resourceLogs": []}'],
    [400, 'a cut body', PROTOBUF, () => Uint8Array.of(10, 50, 1)],
    [400, 'cut gzip', PROTOBUF, () => gzipSync(batch(good)).subarray(0, 20)],
    [401, 'an unknown token', PROTOBUF, () => '', { authorization: 'Bearer unknown' }],
    [413, 'too much once unpacked', PROTOBUF, () => gzipSync(Buffer.alloc(REQUEST_BYTES + 1))],
    [415, 'another compression', JSON_TYPE, () => '{}', { 'content-encoding': 'br' }],
  ])('answers %i to %s, as %s', async (status, _, type, body, headers) => {
    const reply = await (await receiver()).post(type, body(), headers);
    expect([reply.status, reply.headers.get('content-type')]).toEqual([status, type]);
    const { failure } = MESSAGES;
    const { message } =
      type === PROTOBUF
        ? failure.toObject(failure.decode(await reply.bytes()))
        : await reply.json();
    expect(Boolean(message)).toBe(status !== 200);
  });
});
