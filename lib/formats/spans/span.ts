import type { Tool } from '@/lib/core/trace/run';
import type { StepRole } from '@/lib/core/trace/step';
import type { PartDraft } from '../format';
import { asNumber, asText } from '../shared/values';

export type CallPart = Extract<PartDraft, { type: 'tool_call' }>;
export type ResultPart = Extract<PartDraft, { type: 'tool_result' }>;

export interface Message {
  role: StepRole;
  parts: PartDraft[];
}

export type SpanKind = 'model' | 'tool' | 'agent' | 'other';

/** What every tracing format says of a span, whatever its attributes. */
export interface SpanHead {
  id: string;
  parentId?: string;
  name: string;
  /** Milliseconds since 1970, with a fraction. */
  start: number;
  end?: number;
  /** Present, though perhaps empty, when the span failed. */
  error?: string;
}

/** A span in the terms that all the conventions share. */
export interface Span extends SpanHead {
  kind: SpanKind;
  agent?: string;
  model?: string;
  tools?: Tool[];
  toolName?: string;
  callId?: string;
  /** As the source gives them: a tool's arguments and result, or an agent's task and answer. */
  input?: unknown;
  output?: unknown;
  /** A model call's messages. */
  prompt: Message[];
  reply: Message[];
  /** What running a turn's code printed, where no tool span records it. */
  observation?: string;
}

/** The text of a reply that was recorded a token at a time. Attribute limits can cut it short. */
export function streamedReply(span: Span): string | undefined {
  const parts = span.reply.flatMap((message) => message.parts);
  const tokens = parts.flatMap((part) =>
    part.type === 'text' && part.text.length < 40 ? part.text : [],
  );
  return tokens.length > 8 && tokens.length === parts.length ? tokens.join('') : undefined;
}

/** From nanoseconds or an ISO date. A date with no zone is UTC, and keeps its microseconds. */
export function spanTime(value: unknown): number | undefined {
  const nanoseconds = asNumber(typeof value === 'bigint' ? Number(value) : value);
  if (nanoseconds !== undefined) return nanoseconds / 1e6;
  const date = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(\.\d+)?\s*(.*)$/.exec(asText(value));
  if (!date) return undefined;
  const time = Date.parse(`${date[1]}T${date[2]}${date[4] || 'Z'}`) + Number(date[3] ?? 0) * 1000;
  return Number.isNaN(time) ? undefined : time;
}
