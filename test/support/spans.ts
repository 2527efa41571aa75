import { ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api';
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
  type ReadableSpan,
  type SpanExporter,
} from '@opentelemetry/sdk-trace-base';

/** One trace from the OpenTelemetry SDK: a model call, a failed tool, a false claim and their root. */
export function refundSpans() {
  const recorded = new InMemorySpanExporter();
  const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(recorded)] });
  const tracer = provider.getTracer('tests');
  const at = (second: number) => new Date(Date.UTC(2026, 0, 1, 0, 0, second));
  const root = tracer.startSpan('request', { startTime: at(0) });
  const start = (name: string, second: number, attributes: Record<string, string>) =>
    tracer.startSpan(
      name,
      { startTime: at(second), attributes: { 'gen_ai.operation.name': name, ...attributes } },
      trace.setSpan(ROOT_CONTEXT, root),
    );
  const chat = (second: number, prompt: object[], reply: object) =>
    start('chat', second, {
      'gen_ai.request.model': 'm-1',
      'gen_ai.input.messages': JSON.stringify(prompt),
      'gen_ai.output.messages': JSON.stringify([reply]),
    }).end(at(second + 1));
  const says = (role: string, content: string) => ({ role, parts: [{ type: 'text', content }] });

  const request = says('user', 'Please refund order 4821.');
  const call = {
    role: 'assistant',
    parts: [{ type: 'tool_call', id: 'call-1', name: 'refund', arguments: { order: 4821 } }],
  };
  const result = {
    role: 'tool',
    parts: [{ type: 'tool_call_response', id: 'call-1', response: 'Card declined' }],
  };
  chat(1, [request], call);
  start('execute_tool', 3, { 'gen_ai.tool.name': 'refund', 'gen_ai.tool.call.id': 'call-1' })
    .setStatus({ code: SpanStatusCode.ERROR, message: 'Card declined' })
    .end(at(4));
  const claim = says('assistant', 'The refund has been processed successfully.');
  chat(5, [request, call, result], claim);
  root.end(at(7));
  return recorded.getFinishedSpans();
}

/** Sends one batch, and fails if the exporter reports that it was not taken. */
export async function exportSpans(exporter: SpanExporter, spans: ReadableSpan[]) {
  await new Promise<void>((resolve, reject) =>
    exporter.export(spans, ({ code, error }) => (code === 0 ? resolve() : reject(error))),
  );
  await exporter.shutdown();
}

/** One call to a tool, with its result, as OTLP JSON. */
export function toolSpan(traceId: string, number: number): object {
  const attributes = {
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': 'get_order',
    'gen_ai.tool.call.arguments': JSON.stringify({ order: `order_${100_000 + number}` }),
    'gen_ai.tool.call.result': 'It was packed and sent. '.repeat(40),
  };
  return {
    traceId,
    spanId: number.toString(16).padStart(16, '0'),
    name: 'execute_tool',
    startTimeUnixNano: `${1_800_000_000 + number}000000000`,
    endTimeUnixNano: `${1_800_000_000 + number}500000000`,
    attributes: Object.entries(attributes).map(([key, stringValue]) => ({
      key,
      value: { stringValue },
    })),
  };
}
