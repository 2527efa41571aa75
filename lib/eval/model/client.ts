import type OpenAI from 'openai';
import { BadRequestError } from 'openai';
import { z } from 'zod';
import { Refusal } from '@/lib/core/errors';
import { cachedReply, openEndpoint, type Endpoint, type Usage } from './endpoint';
import { estimateTokens } from './prompt';
import { parseReply, replyJsonSchema, UnusableReply } from './reply';
import type { ModelSettings } from './settings';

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
  embeddingName?: string;
  embed(texts: string[]): Promise<number[][]>;
};

type Message = OpenAI.ChatCompletionMessageParam & { content: string };
type ChatRequest = OpenAI.ChatCompletionCreateParamsNonStreaming;

const DEFAULT_CONTEXT_TOKENS = 32_000;
const MOST_REPLY_TOKENS = 4096;

/** Servers differ in which of these they take, and name the one they refuse. */
const OPTIONAL_FIELDS = {
  response_format: /response_format|json_schema/,
  temperature: /temperature/,
  max_tokens: /max_completion_tokens/,
} as const;

/** How a model's context is divided between the prompt and the reply. */
export function shareContext(tokens = DEFAULT_CONTEXT_TOKENS): {
  promptTokens: number;
  replyTokens: number;
} {
  const replyTokens = Math.min(MOST_REPLY_TOKENS, Math.floor(tokens / 4));
  return { promptTokens: tokens - replyTokens, replyTokens };
}

export function createModelClient(settings: ModelSettings): ModelClient {
  const endpoint = openEndpoint(settings);
  const { promptTokens: contextTokens, replyTokens } = shareContext(settings.contextTokens);
  const refused = new Set<string>();

  async function fetchOnce(key: object, ...sending: Parameters<Endpoint['send']>) {
    const { reply, hit } = await cachedReply(settings.cacheDir, [settings.url, key], () =>
      endpoint.send(...sending),
    );
    if (hit) endpoint.usage.cached++;
    return reply;
  }

  async function chat(api: OpenAI, request: ChatRequest): Promise<OpenAI.ChatCompletion> {
    const body: ChatRequest = {
      ...request,
      ...Object.fromEntries([...refused].map((field) => [field, undefined])),
      ...(refused.has('max_tokens') && { max_completion_tokens: replyTokens }),
    };
    try {
      return await api.chat.completions.create(body);
    } catch (error) {
      const [field] =
        Object.entries(OPTIONAL_FIELDS).find(
          ([name, pattern]) =>
            error instanceof BadRequestError &&
            pattern.test(error.message) &&
            body[name as keyof ChatRequest] !== undefined,
        ) ?? [];
      if (!field) throw error;
      refused.add(field);
      return chat(api, request);
    }
  }

  function complete(messages: Message[], schema: Record<string, unknown>): Promise<string> {
    const request: ChatRequest = {
      model: settings.name,
      messages,
      temperature: 0,
      max_tokens: replyTokens,
      response_format: { type: 'json_schema', json_schema: { name: 'answer', schema } },
    };
    const promptTokens = estimateTokens(messages.map((message) => message.content).join(''));
    const size = { promptTokens, mostTokens: promptTokens + replyTokens };
    return fetchOnce(request, size, async (api) => {
      const reply = await chat(api, request);
      if (!Array.isArray(reply.choices)) throw new Error('The reply is not a chat completion.');
      return { text: reply.choices[0]?.message.content ?? '', usage: reply.usage };
    });
  }

  async function ask<T>({ system, user, schema }: Question<T>): Promise<T> {
    const shape = replyJsonSchema(schema);
    const messages: Message[] = [
      { role: 'system', content: systemPrompt(system, schema) },
      { role: 'user', content: user },
    ];
    const first = parseReply(await complete(messages, shape), schema);
    if ('value' in first) return first.value;
    messages[1] = {
      role: 'user',
      content: `${user}\n\nAn earlier reply to this could not be used. ${first.problem}`,
    };
    const second = parseReply(await complete(messages, shape), schema);
    if ('value' in second) return second.value;
    throw new UnusableReply(second.problem);
  }

  async function embed(input: string[]): Promise<number[][]> {
    const model = settings.embeddingName;
    if (!model) throw new Refusal('invalid', 'Set FAULTLINE_MODEL_EMBEDDING to use embeddings.');
    const request = { model, input, encoding_format: 'float' } as const;
    const promptTokens = estimateTokens(input.join(''));
    const vectors = z.array(z.array(z.number()).min(1)).length(input.length);
    const size = { promptTokens, mostTokens: promptTokens };
    const text = await fetchOnce(request, size, async (api) => {
      const { data, usage } = await api.embeddings.create(request);
      const ordered = data.toSorted((a, b) => a.index - b.index).map((item) => item.embedding);
      return { text: JSON.stringify(vectors.parse(ordered)), usage };
    });
    return vectors.parse(JSON.parse(text));
  }

  return {
    name: settings.name,
    embeddingName: settings.embeddingName,
    contextTokens,
    concurrency: settings.concurrency ?? 4,
    usage: endpoint.usage,
    ask,
    embed,
  };
}

/** The schema is stated in words too, for servers that cannot enforce one. */
export function systemPrompt(instructions: string, schema: z.ZodType): string {
  const shape = JSON.stringify(replyJsonSchema(schema));
  return `${instructions}\n\nReply with one JSON object that fits this schema, and nothing else:\n${shape}`;
}
