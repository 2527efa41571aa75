import { createHash } from 'node:crypto';
import type OpenAI from 'openai';
import type { z } from 'zod';
import { parseIfJson } from '@/lib/core/json';
import type { ReplyMessage } from './chat';
import { replyJsonSchema, withoutRefusedNulls, withoutThinking } from './reply';

export type ToolSpec = { name: string; description: string; input: z.ZodType };

/** `arguments` is the parsed JSON, still to be checked, or the model's text if that is not JSON. */
export type ToolCall = { id: string; name: string; arguments: unknown };

export type Message =
  | { role: 'user'; content: string }
  | { role: 'tool'; tool_call_id: string; content: string }
  | OpenAI.ChatCompletionAssistantMessageParam;

export type Conversation = { system: string; messages: Message[]; tools: ToolSpec[] };

export type ModelTurn = {
  text: string;
  toolCalls: ToolCall[];
  /** Add it to `messages` as it stands: it holds fields that the provider wants back. */
  message: Message;
};

export function toolDefinition({ name, description, input }: ToolSpec): OpenAI.ChatCompletionTool {
  return { type: 'function', function: { name, description, parameters: replyJsonSchema(input) } };
}

/** Gemini can leave an id empty. Mistral's models take only ids of nine letters and digits. */
function madeUpId(turn: number, call: number): string {
  return createHash('sha256').update(`${turn} ${call}`).digest('hex').slice(0, 9);
}

function readArguments(written: unknown, tool?: ToolSpec): unknown {
  const json = typeof written === 'string' ? parseIfJson(written.trim() || '{}') : (written ?? {});
  if (json === undefined) return written;
  return tool ? withoutRefusedNulls(json, tool.input) : json;
}

/** A reply as the caller needs it. Undefined when it says nothing and calls nothing. */
export function readTurn(
  { content, tool_calls, refusal: _refusal, ...extras }: ReplyMessage,
  { messages, tools }: Conversation,
): ModelTurn | undefined {
  const text = withoutThinking(content ?? '').trim();
  const calls = (tool_calls ?? []).map((call, at) => {
    const { name, arguments: written } = call.function;
    const id = call.id || madeUpId(messages.length, at);
    const tool = tools.find((candidate) => candidate.name === name);
    const input = readArguments(written, tool);
    // Servers parse the arguments of earlier calls, and refuse the whole request over broken ones.
    const sentBack = typeof input === 'object' ? JSON.stringify(input) : '{}';
    return {
      read: { id, name, arguments: input },
      sent: { ...call, id, type: 'function' as const, function: { name, arguments: sentBack } },
    };
  });
  if (!text && !calls.length) return undefined;
  return {
    text,
    toolCalls: calls.map(({ read }) => read),
    message: {
      ...Object.fromEntries(Object.entries(extras).filter(([, value]) => value !== null)),
      role: 'assistant',
      content: content ?? null,
      ...(calls.length > 0 && { tool_calls: calls.map(({ sent }) => sent) }),
    },
  };
}
