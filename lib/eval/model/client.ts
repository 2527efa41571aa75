import { z } from 'zod';
import { Refusal } from '@/lib/core/errors';
import { parseIfJson } from '@/lib/core/json';
import { cacheEntry } from './cache';
import { messageSchema, openChat, shareContext, type ChatRequest } from './chat';
import { readTurn, toolDefinition, type Conversation, type ModelTurn } from './conversation';
import { openEndpoint, type Usage } from './endpoint';
import { isNoToolCalls, type NoToolCalls } from './faults';
import { countCached, metered } from './meter';
import { estimateTokens } from './prompt';
import { parseReply, replyJsonSchema, UnusableReply } from './reply';
import type { ModelSettings } from './settings';

export { shareContext } from './chat';
export type { Conversation, Message, ModelTurn, ToolCall, ToolSpec } from './conversation';
export { isNoToolCalls, NoToolCalls } from './faults';

export type Question<T> = { system: string; user: string; schema: z.ZodType<T> };

/** Holds no key and no address, so it is safe to hand to any method. */
export type ModelClient = {
  name: string;
  /** The tokens that one prompt may hold, with room left for the reply. */
  contextTokens: number;
  concurrency: number;
  usage: Usage;
  /** Throws `UnusableReply` for one bad answer, and `Refusal` when going on is pointless. */
  ask<T>(question: Question<T>): Promise<T>;
  /** The model's next turn. Throws as `ask` does, and `NoToolCalls` if it takes no tools. */
  converse(conversation: Conversation): Promise<ModelTurn>;
  embeddingName?: string;
  embed(texts: string[]): Promise<number[][]>;
};

const EMPTY = 'The reply is empty.';

export function createModelClient(settings: ModelSettings): ModelClient {
  const endpoint = openEndpoint(settings);
  const chat = openChat(endpoint, settings);
  const { promptTokens: contextTokens, replyTokens } = shareContext(settings.contextTokens);
  let noTools: NoToolCalls | undefined;

  /**
   * What `read` makes of the stored reply, or else of a fresh one. A reply that it cannot use is
   * never stored, and one that an earlier version stored is passed over.
   */
  async function cached<T>(
    request: object,
    read: (reply: string) => T | undefined,
    fetchReply: () => Promise<{ reply: string; value: T }>,
  ): Promise<T> {
    settings.signal?.throwIfAborted();
    const entry = cacheEntry(settings.cacheDir, [settings.url, request]);
    const stored = await entry.read();
    const known = stored === undefined ? undefined : read(stored.reply);
    if (known !== undefined) {
      endpoint.usage.cached++;
      countCached(stored?.price);
      return known;
    }
    const { value: fetched, price } = await metered(fetchReply);
    await entry.write({ reply: fetched.reply, price });
    return fetched.value;
  }

  function ask<T>({ system, user, schema }: Question<T>): Promise<T> {
    const shape = replyJsonSchema(schema);
    const request = (content: string): ChatRequest => ({
      model: settings.name,
      messages: [
        { role: 'system', content: systemPrompt(system, schema) },
        { role: 'user', content },
      ],
      temperature: 0,
      max_tokens: replyTokens,
      response_format: { type: 'json_schema', json_schema: { name: 'answer', schema: shape } },
    });
    const read = (reply: string) => {
      const parsed = parseReply(reply, schema);
      return 'value' in parsed ? parsed.value : undefined;
    };
    const attempt = async (content: string) => {
      const reply = (await chat(request(content))).content ?? '';
      return { reply, ...(reply.trim() ? parseReply(reply, schema) : { problem: EMPTY }) };
    };
    return cached(request(user), read, async () => {
      const first = await attempt(user);
      if ('value' in first) return first;
      const again = `${user}\n\nAn earlier reply to this could not be used. ${first.problem}`;
      const second = await attempt(again);
      if ('value' in second) return second;
      throw new UnusableReply(second.problem);
    });
  }

  async function converse(conversation: Conversation): Promise<ModelTurn> {
    const { system, messages, tools } = conversation;
    if (noTools && tools.length) throw noTools;
    const request: ChatRequest = {
      model: settings.name,
      messages: [{ role: 'system', content: system }, ...messages],
      temperature: 0,
      ...(tools.length > 0 && { tools: tools.map(toolDefinition) }),
    };
    const read = (reply: string) =>
      readTurn(messageSchema.safeParse(parseIfJson(reply)).data ?? {}, conversation);
    const attempt = async () => {
      const reply = JSON.stringify(await chat(request));
      const value = read(reply);
      return value && { reply, value };
    };
    try {
      return await cached(request, read, async () => {
        const answered = (await attempt()) ?? (await attempt());
        if (answered) return answered;
        throw new UnusableReply(EMPTY);
      });
    } catch (error) {
      if (isNoToolCalls(error)) noTools = error;
      throw error;
    }
  }

  async function embed(input: string[]): Promise<number[][]> {
    const model = settings.embeddingName;
    if (!model) throw new Refusal('invalid', 'Set FAULTLINE_MODEL_EMBEDDING to use embeddings.');
    const request = { model, input, encoding_format: 'float' } as const;
    const vectors = z.array(z.array(z.number()).min(1)).length(input.length);
    const size = { promptTokens: estimateTokens(input.join('')), leastRoom: 0, mostRoom: 0 };
    const read = (reply: string) => vectors.safeParse(parseIfJson(reply)).data;
    return cached(request, read, async () => {
      const { text, value } = await endpoint.send(size, async ({ api, signal }) => {
        const { data, usage } = await api.embeddings.create(request, { signal });
        const ordered = data.toSorted((a, b) => a.index - b.index).map((item) => item.embedding);
        return { text: JSON.stringify(ordered), value: vectors.parse(ordered), usage };
      });
      return { reply: text, value };
    });
  }

  return {
    name: settings.name,
    embeddingName: settings.embeddingName,
    contextTokens,
    concurrency: settings.concurrency ?? 4,
    usage: endpoint.usage,
    ask,
    converse,
    embed,
  };
}

/** The schema is stated in words too, for servers that cannot enforce one. */
export function systemPrompt(instructions: string, schema: z.ZodType): string {
  const shape = JSON.stringify(replyJsonSchema(schema));
  return `${instructions}\n\nReply with one JSON object that fits this schema, and nothing else:\n${shape}`;
}
