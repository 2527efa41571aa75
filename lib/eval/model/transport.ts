import { Agent, fetch, type RequestInit as UndiciInit } from 'undici';
import { z } from 'zod';
import { parseIfJson } from '@/lib/core/json';
import { isLasting } from './faults';

/** Node's own fetch gives up after 300 seconds, whatever time-out was asked for. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

const faultSchema = z.union([
  z.string().min(1),
  z.looseObject({
    message: z.string(),
    code: z.unknown().optional(),
    // OpenRouter says "Provider returned error", and puts the cause here.
    metadata: z.looseObject({ raw: z.unknown().optional() }).nullish(),
  }),
]);
const holderSchema = z.object({ error: faultSchema }).transform(({ error }) => error);
const firstHolderSchema = z.tuple([holderSchema], z.unknown()).transform(([fault]) => fault);

/** Where errors are found: as OpenAI's, in Gemini's array, in OpenRouter's choice, and as vLLM's. */
const errorBodySchema = z.union([
  holderSchema,
  firstHolderSchema,
  z.object({ choices: firstHolderSchema }).transform(({ choices }) => choices),
  z.object({ object: z.literal('error'), message: z.string() }).transform(({ message }) => message),
]);
const errorStatusSchema = z.coerce.number().int().min(400).max(599).catch(502);

/**
 * The `fetch` that the OpenAI package is given. It reads the whole body, so that the time-out covers
 * a server that sends its headers early. It gives every error OpenAI's form and a failing status, so
 * that the package reports and retries them all alike.
 */
export async function fetchReply(
  url: string | URL | Request,
  init?: RequestInit,
): Promise<Response> {
  const response = await fetch(String(url), { ...(init as UndiciInit), dispatcher });
  const text = await response.text();
  const headers = new Headers([...response.headers]);
  const found = errorBodySchema.safeParse(parseIfJson(text)).data;
  if (!found) return new Response(text || null, { status: response.status, headers });

  const fault = typeof found === 'string' ? { message: found } : found;
  const cause = fault.metadata?.raw;
  const message = typeof cause === 'string' ? `${fault.message}: ${cause}` : fault.message;
  if (isLasting(message)) headers.set('x-should-retry', 'false');
  const status = response.ok ? errorStatusSchema.parse(fault.code) : response.status;
  return Response.json({ error: { ...fault, message } }, { status, headers });
}
