import { z } from 'zod';
import { Refusal } from '@/lib/core/errors';

export type ModelSettings = {
  /** The base of an OpenAI-compatible API, such as http://127.0.0.1:8080/v1. */
  url: string;
  /** What errors call the endpoint, for readers who may not know its address. */
  label?: string;
  name: string;
  key?: string;
  /** The model that gives embeddings, at the same endpoint. */
  embeddingName?: string;
  contextTokens?: number;
  /** Where errors say that the context is set, if not by the flag or the environment. */
  contextSetting?: string;
  concurrency?: number;
  timeoutSeconds?: number;
  retries?: number;
  /** The most tokens that may be spent, prompts and replies together. */
  budgetTokens?: number;
  cacheDir?: string;
  /** Ends the requests under way, which then throw its reason. */
  signal?: AbortSignal;
};

type Environment = Record<string, string | undefined>;

function wholeNumber(env: Environment, name: string): number | undefined {
  if (!env[name]) return undefined;
  const parsed = z.coerce.number().int().positive().safeParse(env[name]);
  if (parsed.success) return parsed.data;
  throw new Refusal('invalid', `${name} must be a whole number above 0, not "${env[name]}".`);
}

/** The address is never quoted back, since people paste keys into it. */
function checkUrl(text: string): void {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new Refusal('invalid', 'The model endpoint must be an http:// or https:// address.');
  }
  if (url.username || url.password) {
    throw new Refusal(
      'invalid',
      'The model endpoint holds a user name or password. Put the key in FAULTLINE_MODEL_KEY.',
    );
  }
}

/** The operator's endpoint, from flags and then the environment. There is no default host. */
export function modelSettings(
  flags: Partial<ModelSettings> = {},
  env: Environment = process.env,
): ModelSettings | null {
  const url = flags.url ?? env.FAULTLINE_MODEL_URL;
  if (!url) return null;
  checkUrl(url);
  const name = flags.name ?? env.FAULTLINE_MODEL_NAME;
  if (!name) {
    throw new Refusal('invalid', 'A model endpoint is set, but FAULTLINE_MODEL_NAME is not.');
  }
  return {
    // Only the server gives a label, and it has no --context.
    ...(flags.label && { contextSetting: 'FAULTLINE_MODEL_CONTEXT' }),
    ...flags,
    url,
    name,
    key: flags.key ?? (env.FAULTLINE_MODEL_KEY?.trim() || undefined),
    embeddingName: flags.embeddingName ?? (env.FAULTLINE_MODEL_EMBEDDING || undefined),
    contextTokens: flags.contextTokens ?? wholeNumber(env, 'FAULTLINE_MODEL_CONTEXT'),
    timeoutSeconds: flags.timeoutSeconds ?? wholeNumber(env, 'FAULTLINE_MODEL_TIMEOUT'),
    budgetTokens: flags.budgetTokens ?? wholeNumber(env, 'FAULTLINE_MODEL_BUDGET'),
  };
}
