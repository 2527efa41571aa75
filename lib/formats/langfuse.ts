import { z } from 'zod';
import type { FileFormat, RecordFormat } from './format';
import {
  asNumber,
  asText,
  at,
  fieldsOf,
  isObject,
  looseId,
  looseText,
  objectsIn,
  optionalText,
  parseEmbedded,
  unquoted,
  type Fields,
} from './shared/values';
import { readSpan, spanKind } from './spans/attributes';
import { traceRun, type TraceRun } from './spans/run';
import { spanTime, type Span } from './spans/span';
import { gathered, traceItems } from './spans/traces';

const observationSchema = z.looseObject({
  id: looseId,
  parentObservationId: looseText,
  type: z.string(),
  name: looseText,
  statusMessage: looseText,
});

/** Exports can encode a value as JSON twice. */
function embeddedFields(value: unknown): Fields {
  return fieldsOf(parseEmbedded(unquoted(value)));
}

/** The Python SDK saves the API's fields with underscores. */
function camelKeys(record: Fields): Fields {
  const camel = (key: string) =>
    key.replace(/_([a-z])/g, (_all, letter: string) => letter.toUpperCase());
  return {
    ...Object.fromEntries(Object.entries(record).map(([key, value]) => [camel(key), value])),
    ...record,
  };
}

function observationSpan(record: Fields): Span {
  const observation = observationSchema.parse(record);
  const metadata = embeddedFields(observation.metadata);
  const head = {
    id: observation.id,
    parentId: observation.parentObservationId,
    name: observation.name ?? observation.type.toLowerCase(),
    start: spanTime(observation.startTime) ?? 0,
    end: spanTime(observation.endTime),
    error: observation.level === 'ERROR' ? (observation.statusMessage ?? '') : undefined,
  };
  // Langfuse writes 0 for what it was not told.
  const counted = (...paths: string[]) =>
    paths.map((path) => asNumber(at(observation, path))).find(Boolean);
  // An observation that came through OpenTelemetry keeps its attributes, which often say more.
  const attributes = {
    'input.value': unquoted(observation.input),
    'output.value': unquoted(observation.output),
    'llm.model_name': observation.model,
    'gen_ai.tool.definitions': metadata.tools,
    'llm.token_count.prompt': counted(
      'inputUsage',
      'usage.input',
      'usageDetails.input',
      'promptTokens',
    ),
    'llm.token_count.completion': counted(
      'outputUsage',
      'usage.output',
      'usageDetails.output',
      'completionTokens',
    ),
    'llm.cost.total': counted('totalCost', 'calculatedTotalCost', 'costDetails.total'),
    ...embeddedFields(metadata.attributes),
  };
  return readSpan(head, attributes, spanKind(observation.type));
}

function langfuseRun(
  trace: Fields,
  observations: Fields[],
  defaultId: string,
): TraceRun | undefined {
  const sourceId = optionalText(trace.id ?? observations[0]?.traceId) ?? defaultId;
  const spans = observations.map(observationSpan);
  const root = readSpan(
    { id: `trace ${sourceId}`, name: asText(trace.name), start: 0 },
    { 'input.value': unquoted(trace.input), 'output.value': unquoted(trace.output) },
  );
  // A score measures whatever its team chose, so it is kept and never read as the outcome.
  const scores = objectsIn(trace.scores).map(({ name, value }) => ({ name, value }));
  return traceRun(
    [root, ...spans.map((span) => ({ ...span, parentId: span.parentId ?? root.id }))],
    {
      sourceId,
      source: { name: 'Langfuse' },
      metadata: {
        name: optionalText(trace.name),
        session: optionalText(trace.sessionId),
        scores: scores.length ? scores : undefined,
      },
    },
  );
}

function isObservation(record: Fields): boolean {
  if ('startTime' in record && 'type' in record && 'traceId' in record) return true;
  // Other tracers' spans have the same three fields in this spelling.
  const isOwn = 'parent_observation_id' in record || record.type === 'GENERATION';
  return isOwn && 'start_time' in record && 'trace_id' in record;
}

/** A trace with its observations, from the download button or the API. */
export const langfuseTrace: RecordFormat = {
  id: 'langfuse',
  name: 'Langfuse',
  unit: 'record',
  detect: (record) =>
    objectsIn(record.observations ?? embeddedFields(record.trace).observations).some(
      (item) => 'startTime' in item || ('start_time' in item && 'type' in item),
    ),
  read(record, { defaultId }) {
    const trace = camelKeys(isObject(record.trace) ? record.trace : record);
    const observations = objectsIn(record.observations ?? trace.observations).map(camelKeys);
    const id = optionalText(trace.id) ?? defaultId;
    return traceItems([[id, () => langfuseRun(trace, observations, defaultId)]]);
  },
};

function listedObservations(records: unknown[]): Fields[] {
  return objectsIn(records).flatMap((record) =>
    Array.isArray(record.data) ? objectsIn(record.data) : [record],
  );
}

/** An export of the observations table, or pages of it from the API. */
export const langfuseObservations: FileFormat = {
  id: 'langfuse',
  name: 'Langfuse',
  unit: 'file',
  detect: (head) => listedObservations(head).some(isObservation),
  ...gathered<Fields>((spool, { defaultId }) => ({
    add(record) {
      for (const one of listedObservations([record]).map(camelKeys))
        spool.add(asText(one.traceId), one);
    },
    traces: () =>
      spool.keys().map((id) => [id, () => langfuseRun({}, spool.read([id]), defaultId)]),
  })),
};
