import { asNumber, at, isObject, parseEmbedded, unquoted, type Fields } from '../shared/values';
import type { Attributes } from './attributes';

// Phoenix and MLflow store spans in ways of their own. These put them back as they were sent.

const NAMESPACE =
  /^(llm|openinference|input|output|tool|tool_call|retrieval|reranker|session|agent|gen_ai)(\.|$)/;
/** An attribute whose value is the application's own, whatever shape it has. */
const LEAF =
  /\.(value|messages|content|arguments|args|result|json_schema|parameters|definitions|metadata|system_instructions)$/;
/** OpenInference's lists, which are sent as one attribute for each field of each item. */
const LIST =
  /^(llm\.(input_messages|output_messages|tools)|retrieval\.documents|reranker\.output_documents)(\.|$)/;

function flatEntries(key: string, given: unknown): [string, unknown][] {
  if (given == null) return [];
  const isList = LIST.exec(key)?.[1] === key;
  const value = isList ? parseEmbedded(given) : given;
  const opens = Array.isArray(value) ? LIST.test(key) : isObject(value) && NAMESPACE.test(key);
  if (!opens || LEAF.test(key)) return [[key, value]];
  return Object.entries(value as object).flatMap(([inner, item]) =>
    flatEntries(`${key}.${inner}`, item),
  );
}

/** MLflow saves every value as JSON, a string too. */
function fromMlflow(saved: Attributes): Attributes {
  const own = Object.fromEntries(
    Object.entries(saved).map(([key, value]) => [key, value === 'null' ? null : unquoted(value)]),
  );
  // Without MLflow's own count there is still the provider's, in its response.
  const tokens =
    parseEmbedded(own['mlflow.chat.tokenUsage']) ??
    at(parseEmbedded(own['mlflow.spanOutputs']), 'usage');
  // MLflow 2 lists a call's prompt and its reply together.
  const chat = parseEmbedded(own['mlflow.chat.messages']);
  const hasReply = Array.isArray(chat) && at(chat.at(-1), 'role') === 'assistant';
  return {
    'gen_ai.input.messages': hasReply ? chat.slice(0, -1) : chat,
    'gen_ai.output.messages': hasReply ? chat.slice(-1) : undefined,
    'gen_ai.request.model': at(parseEmbedded(own['mlflow.spanInputs']), 'model'),
    'gen_ai.usage.input_tokens': at(tokens, 'input_tokens') ?? at(tokens, 'prompt_tokens'),
    'gen_ai.usage.output_tokens': at(tokens, 'output_tokens') ?? at(tokens, 'completion_tokens'),
    'gen_ai.usage.cost': at(parseEmbedded(own['mlflow.llm.cost']), 'total_cost'),
    ...own,
  };
}

/** A span's attributes, one for each dotted name. `kind` is what Phoenix keeps beside them. */
export function plainAttributes(attributes: Attributes, kind: unknown): Attributes {
  const isMlflow = 'mlflow.spanType' in attributes || 'mlflow.traceRequestId' in attributes;
  const entries = Object.entries(isMlflow ? fromMlflow(attributes) : attributes);
  const isStated =
    typeof kind === 'string' && /^(llm|tool|agent|retriever|reranker|guardrail)$/i.test(kind);
  return {
    ...(isStated && { 'openinference.span.kind': kind }),
    ...Object.fromEntries(entries.flatMap(([key, value]) => flatEntries(key, value))),
  };
}

/** pandas writes a time in milliseconds, or in the unit that it was asked for. */
function nanoseconds(value: unknown): unknown {
  const time = asNumber(value);
  return time ? ([time * 1e9, time * 1e6, time * 1e3].find((one) => one < 1e19) ?? time) : value;
}

/** A row of one of Phoenix's data frames as a span. Any other record is returned as it is. */
export function fromFrameRow(row: Fields): Fields {
  if (!('context.trace_id' in row)) return row;
  const columns = Object.entries(row).flatMap(([key, value]) =>
    key.startsWith('attributes.') ? [[key.slice('attributes.'.length), value]] : [],
  );
  return {
    ...row,
    context: { trace_id: row['context.trace_id'], span_id: row['context.span_id'] },
    start_time: nanoseconds(row.start_time),
    end_time: nanoseconds(row.end_time),
    attributes: columns.length ? Object.fromEntries(columns) : row.attributes,
  };
}

/** The rows of a data frame that pandas saved by column, which is its default. */
export function frameRows(record: Fields): Fields[] | undefined {
  const traceIds = record['context.trace_id'];
  if (!isObject(traceIds)) return undefined;
  const columns = Object.entries(record);
  return Object.keys(traceIds).map((index) => ({
    'context.span_id': index,
    ...Object.fromEntries(
      columns.map(([name, cells]) => [name, isObject(cells) ? cells[index] : undefined]),
    ),
  }));
}
