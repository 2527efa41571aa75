import type { InputOf, OutputOf, Route } from '@/lib/core/api/routes';
import { Refusal, type ErrorCode } from '@/lib/core/errors';

interface Options {
  signal?: AbortSignal;
  /** Lets the request outlive the page. */
  keepalive?: boolean;
  /** The file, for an upload. */
  body?: Blob;
}

interface Failure {
  error?: { code: ErrorCode; message: string; details?: Record<string, unknown> };
}

function fillPath(route: string, input: object): { path: string; rest: [string, unknown][] } {
  const fields = new Map<string, unknown>(Object.entries(input));
  const path = route.replace(/^\w+ /, '/api/v1').replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = fields.get(name);
    fields.delete(name);
    return encodeURIComponent(String(value));
  });
  return { path, rest: [...fields].filter(([, value]) => value !== undefined) };
}

/** The URL of a read, a download or an upload, with the input in its query. */
export function apiUrl<R extends Route>(route: R, input: InputOf<R>): string {
  const { path, rest } = fillPath(route, input);
  const query = new URLSearchParams(
    rest.map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]),
  );
  return rest.length ? `${path}?${query}` : path;
}

/** A read or an upload carries its input in the query; any other request, as JSON. */
export function apiRequest<R extends Route>(
  route: R,
  input: InputOf<R>,
  upload?: Blob,
): { path: string; init: RequestInit } {
  const method = route.slice(0, route.indexOf(' '));
  if (method === 'GET' || upload)
    return { path: apiUrl(route, input), init: { method, body: upload } };
  const { path, rest } = fillPath(route, input);
  const body = JSON.stringify(Object.fromEntries(rest));
  return { path, init: { method, headers: { 'Content-Type': 'application/json' }, body } };
}

let writes: Promise<unknown> | undefined;

/** Settles once the writes sent since the last call are answered. Undefined if there were none. */
export function takeWrites(): Promise<unknown> | undefined {
  const taken = writes;
  writes = undefined;
  return taken;
}

/** Why a request failed. Without a reply in the API's own shape, the server is `unavailable`. */
export async function refusalIn(response?: Response): Promise<Refusal> {
  const failure = (await response?.json().catch(() => undefined)) as Failure | undefined;
  const { code, message, details } = failure?.error ?? {};
  return new Refusal(code ?? 'unavailable', message ?? 'The server cannot be reached.', details);
}

/** Calls an operation by its route. It throws a `Refusal`, `unavailable` when nothing answers. */
export async function api<R extends Route>(
  route: R,
  input: InputOf<R>,
  options: Options = {},
): Promise<OutputOf<R>> {
  const { path, init } = apiRequest(route, input, options.body);
  let response: Response | undefined;
  try {
    const sent = fetch(path, { ...options, ...init });
    if (init.method !== 'GET') writes = Promise.allSettled([writes, sent]).then(() => undefined);
    response = await sent;
    if (response.ok) return (await response.json()) as OutputOf<R>;
  } catch (error) {
    if (options.signal?.aborted) throw error;
  }
  throw await refusalIn(response);
}

const TIMEOUT_MS = 20_000;

/** Like `api`, but gives up after a while, because a dead connection may never report an error. */
export async function apiWithTimeout<R extends Route>(
  route: R,
  input: InputOf<R>,
): Promise<OutputOf<R>> {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), TIMEOUT_MS);
  try {
    return await api(route, input, { signal: giveUp.signal });
  } catch (error) {
    if (!giveUp.signal.aborted) throw error;
    throw new Refusal('unavailable', 'The server did not answer.', { timedOut: true });
  } finally {
    clearTimeout(timer);
  }
}

export function isRunning(job?: { status: string } | null): boolean {
  return job?.status === 'queued' || job?.status === 'running';
}

/** The text of a file that is to be sent. The decoder is large, so it is loaded only when needed. */
export async function fileText(file: File): Promise<string> {
  const { decodeText } = await import('@/lib/core/decode-text');
  return decodeText(await file.arrayBuffer());
}
