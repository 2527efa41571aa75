import { z } from 'zod';
import { Refusal } from '@/lib/core/errors';
import { levelSchema } from '@/lib/core/labels/finding';
import { TRAIL_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import type { Source } from '@/lib/core/trace/run';
import type { PartDraft, RecordFormat, RunFacts } from './format';
import { answerGrading, patchGrading } from './grading/results';
import { findingCategory } from './shared/categories';
import { usageOf } from './shared/usage';
import {
  asText,
  isObject,
  looseId,
  looseText,
  objectsIn,
  optionalText,
  parseEmbedded,
  type Fields,
} from './shared/values';
import { readSpan } from './spans/attributes';
import { traceRun } from './spans/run';
import { spanTime, type Message, type Span } from './spans/span';

/** The repository is MIT, but the data set's own terms forbid resharing and training. */
export const TRAIL: Source = {
  name: 'TRAIL',
  credit: 'TRAIL (Deshpande et al., 2025), github.com/patronus-ai/trail-benchmark',
  licence: 'MIT, with the terms of its Hugging Face data set',
  mayReshare: false,
  mayTrain: false,
};

const spanSchema = z.object({
  span_id: looseId,
  span_name: z.string(),
  timestamp: looseText,
  status_code: looseText,
  status_message: looseText,
  span_attributes: z.preprocess(parseEmbedded, z.record(z.string(), z.unknown())).nullish(),
});

const labelSchema = z.object({
  trace_id: looseText,
  errors: z.array(
    z.object({
      category: looseText,
      location: looseText,
      evidence: looseText,
      description: looseText,
      impact: looseText,
    }),
  ),
  scores: z.unknown().optional(),
});

function flatten(spans: unknown, parentId?: string): (Fields & { parentId?: string })[] {
  return objectsIn(spans).flatMap((span) => [
    { ...span, parentId },
    ...flatten(span.child_spans, asText(span.span_id)),
  ]);
}

/** smolagents writes calls and results into the history as text, under whichever role. */
function smolagentsMessages({ role, parts }: Message): Message[] {
  return parts.flatMap((part): Message[] => {
    const text = 'text' in part ? part.text : '';
    // This restates the model's own reply, which has its step.
    if (text.startsWith('Calling tools:\n[{')) return [];
    const header = /^Call id: (\S+)\n(Observation|Error):\n/.exec(text);
    if (!header) return [{ role, parts: [part] }];
    const isError = header[2] === 'Error' || undefined;
    const result: PartDraft = {
      type: 'tool_result',
      callId: header[1],
      text: text.slice(header[0].length),
      isError,
    };
    return [{ role: 'tool', parts: [result] }];
  });
}

/** From an ISO 8601 duration, such as PT1M57.4S. */
function secondsOf(duration: unknown): number | undefined {
  const found = /^PT(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$/.exec(asText(duration));
  return found?.slice(1).reduce((sum, part = '0') => sum * 60 + Number(part), 0);
}

function toSpan(record: Fields & { parentId?: string }): Span {
  const source = spanSchema.parse(record);
  const head = {
    id: source.span_id,
    parentId: record.parentId ?? optionalText(record.parent_span_id),
    name: source.span_name,
    start: spanTime(source.timestamp) ?? 0,
    error: /error/i.test(source.status_code ?? '') ? (source.status_message ?? '') : undefined,
  };
  const span = readSpan(head, source.span_attributes ?? {});
  return {
    ...span,
    usage: { ...span.usage, ...usageOf({ seconds: secondsOf(record.duration) }) },
    prompt: span.prompt.flatMap(smolagentsMessages),
    observation: /^Step \d+$/.test(span.name) ? optionalText(span.output) : undefined,
  };
}

/** The harness logs the data set's row. It holds the gold answer, so only named fields leave it. */
function taskFacts(spans: Fields[]): RunFacts {
  const rows = spans
    .flatMap((span) => objectsIn(span.logs))
    .map(({ body }) => (isObject(body) ? body['function.arguments'] : undefined))
    .flatMap((args) => (isObject(args) ? objectsIn([args.example, args.item]) : []));
  const row = rows.find((candidate) => 'true_answer' in candidate || 'patch' in candidate);
  if (!row) return {};
  const isGaia = 'true_answer' in row;
  return {
    benchmark: isGaia ? 'GAIA' : 'SWE-bench',
    taskId: optionalText(isGaia ? row.task_id : row.instance_id),
    reference: optionalText(isGaia ? row.true_answer : row.patch),
  };
}

const DATA_SET_PROJECTS = new Map<unknown, string>([
  ['gaia-annotation-samples', 'GAIA'],
  ['swe-bench-dev', 'SWE-bench'],
]);

/** For a trace of the data set that did not log its row. */
function projectBenchmark(spans: Fields[]): string | undefined {
  return objectsIn(spans.map((span) => parseEmbedded(span.span_attributes)))
    .map((attributes) => DATA_SET_PROJECTS.get(attributes['pat.project.name']))
    .find(Boolean);
}

export const trailTraces: RecordFormat = {
  id: 'trail',
  name: 'TRAIL',
  unit: 'record',
  detect: (record) =>
    objectsIn(record.spans).some((span) => 'span_name' in span && 'span_id' in span),
  *read(record, { defaultId }) {
    const spans = flatten(record.spans);
    const sourceId = optionalText(record.trace_id) ?? defaultId;
    const facts = taskFacts(spans);
    facts.benchmark ??= projectBenchmark(spans);
    // The tracer that recorded the data set writes anyone's traces in this shape.
    const source = facts.benchmark ? TRAIL : { name: 'Patronus traces' };
    const run = traceRun(spans.map(toSpan), { sourceId, source, ...facts }, { stepPerSpan: true });
    if (!run) throw new Refusal('invalid', 'The trace holds no model or tool span.');
    const grading = run.benchmark === 'SWE-bench' ? patchGrading(run) : answerGrading(run);
    yield { type: 'run', run: { ...run, grading } };
  },
};

export const trailLabels: RecordFormat = {
  id: 'trail',
  name: 'TRAIL',
  unit: 'record',
  detect: (record) =>
    Array.isArray(record.errors) &&
    (objectsIn(record.errors).some((error) => 'location' in error && 'category' in error) ||
      objectsIn(record.scores).some((scores) => 'reliability_score' in scores)),
  *read(record, { file }) {
    const { trace_id: name = file.stem, errors, scores } = labelSchema.parse(record);
    const findings = errors.map((error) => ({
      step: { sourceRef: error.location?.trim() ?? '' },
      ...findingCategory(error.category, TRAIL_TAXONOMY),
      impact: levelSchema.safeParse(error.impact?.trim().toLowerCase()).data,
      description: error.description,
      evidence: error.evidence ? [{ quote: error.evidence }] : undefined,
    }));
    yield {
      type: 'label',
      to: { name, benchmarks: ['GAIA', 'SWE-bench'] },
      label: {
        source: TRAIL.name,
        verdict: null,
        steps: [],
        taxonomy: TRAIL_TAXONOMY.id,
        findings,
        scores: objectsIn([scores].flat())[0],
      },
    };
  },
};
