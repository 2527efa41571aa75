import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import OpenAI, { APIConnectionError, APIConnectionTimeoutError, APIError } from 'openai';
import pLimit from 'p-limit';
import { z } from 'zod';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { formatCount } from '@/lib/core/format';
import { estimateTokens } from './prompt';
import { UnusableReply } from './reply';
import type { ModelSettings } from './settings';

export type Usage = {
  requests: number;
  /** Answers that came from the disk cache and cost nothing. */
  cached: number;
  promptTokens: number;
  replyTokens: number;
};

type Sent = {
  text: string;
  usage?: { prompt_tokens?: number; completion_tokens?: number } | null;
};

export type Endpoint = {
  usage: Usage;
  /** Sends one request within the limits. `mostTokens` is held back from the budget meanwhile. */
  send(
    size: { promptTokens: number; mostTokens: number },
    request: (api: OpenAI) => Promise<Sent>,
  ): Promise<string>;
};

/** One bad request is a miss; this many in a row means that the endpoint is down. */
const MOST_FAILURES_IN_A_ROW = 5;

/** Everything about talking to an endpoint that does not depend on what is asked. */
export function openEndpoint(settings: ModelSettings): Endpoint {
  // The nulls stop the package from picking up another service's credentials from OPENAI_*.
  const api = new OpenAI({
    baseURL: settings.url,
    apiKey: settings.key ?? 'none',
    adminAPIKey: null,
    organization: null,
    project: null,
    defaultHeaders: settings.key ? {} : { Authorization: null },
    timeout: Math.ceil((settings.timeoutSeconds ?? 120) * 1000),
    maxRetries: settings.retries ?? 4,
    logLevel: 'off',
    fetchOptions: { redirect: 'manual' },
  });
  const limit = pLimit(settings.concurrency ?? 4);
  const usage: Usage = { requests: 0, cached: 0, promptTokens: 0, replyTokens: 0 };
  let reserved = 0;
  let failures = 0;

  // Servers quote a wrong key back. Placeholders such as "x" are too short to be worth hiding.
  const hideKey = (text: string) =>
    settings.key && settings.key.length >= 8 ? text.replaceAll(settings.key, '[key]') : text;

  function explain(error: unknown): Error {
    const message = hideKey(errorMessage(error)).slice(0, 300);
    const status = error instanceof APIError ? error.status : undefined;
    const unreachable =
      error instanceof APIConnectionError && !(error instanceof APIConnectionTimeoutError);
    const misconfigured = status !== undefined && (status < 400 || (status > 400 && status < 406));
    if (unreachable || misconfigured || ++failures >= MOST_FAILURES_IN_A_ROW) {
      const host = new URL(settings.url).host;
      return new Refusal('unavailable', `The model endpoint at ${host} failed: ${message}`);
    }
    return new UnusableReply(`The request failed: ${message}`);
  }

  function checkBudget(mostTokens: number): void {
    const spent = usage.promptTokens + usage.replyTokens;
    const budget = settings.budgetTokens ?? Infinity;
    if (spent + reserved + mostTokens <= budget) return;
    throw new Refusal(
      'rate_limited',
      `The next request could pass the budget of ${formatCount(budget)} tokens ` +
        `(${formatCount(spent)} spent). Replies so far are cached: run it again to go on.`,
    );
  }

  return {
    usage,
    send: ({ promptTokens, mostTokens }, request) =>
      limit(async () => {
        checkBudget(mostTokens);
        reserved += mostTokens;
        try {
          const sent = await request(api);
          failures = 0;
          usage.requests++;
          usage.promptTokens += sent.usage?.prompt_tokens ?? promptTokens;
          usage.replyTokens +=
            sent.usage?.completion_tokens ??
            Math.min(estimateTokens(sent.text), mostTokens - promptTokens);
          return hideKey(sent.text);
        } catch (error) {
          throw explain(error);
        } finally {
          reserved -= mostTokens;
        }
      }),
  };
}

const entrySchema = z.object({ version: z.literal(1), reply: z.string() });

/** The stored reply to a request, or else a fresh one, which is then stored. */
export async function cachedReply(
  folder: string | undefined,
  request: unknown,
  fetchReply: () => Promise<string>,
): Promise<{ reply: string; hit: boolean }> {
  if (!folder) return { reply: await fetchReply(), hit: false };
  const digest = createHash('sha256').update(JSON.stringify(request)).digest('hex');
  const file = path.join(folder, digest.slice(0, 2), `${digest}.json`);
  // A missing or damaged entry only costs the request again.
  const stored = await readFile(file, 'utf8')
    .then((text) => entrySchema.parse(JSON.parse(text)))
    .catch(() => null);
  if (stored) return { reply: stored.reply, hit: true };

  await mkdir(path.dirname(file), { recursive: true });
  const reply = await fetchReply();
  const partial = `${file}.${randomUUID()}`;
  await writeFile(partial, JSON.stringify({ version: 1, reply }));
  await rename(partial, file);
  return { reply, hit: false };
}
