import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

export type Credentials = { cookie: string } | { authorization: string } | Record<string, never>;
export type Client = ReturnType<typeof client>;

export const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

/**
 * Calls the API as someone else's script would. It shares no code or type with the product, so
 * renaming a route in the source cannot rename it here too. A path's `~` stands for the project.
 */
export function client(url: string, credentials: Credentials, project = 'pilot') {
  function send(route: string, body?: object) {
    const [method, path = ''] = route.replace('~', `/projects/${project}`).split(' ');
    const isFile = body instanceof Blob;
    return fetch(`${url}/api/v1${path}`, {
      method,
      headers: { ...credentials, ...(!isFile && { 'content-type': 'application/json' }) },
      body: isFile ? body : method === 'GET' ? undefined : JSON.stringify(body ?? {}),
    });
  }

  /** Throws unless the server accepts the request. */
  async function call(route: string, body?: object) {
    const response = await send(route, body);
    const text = await response.text();
    if (!response.ok) throw new Error(`${route} answered ${response.status}: ${text}`);
    return JSON.parse(text);
  }

  /** What a read answers. A download is given as its type and digest. */
  async function read(path: string): Promise<{ status: number; body: unknown }> {
    const response = await send(`GET ${path}`);
    const { status, headers } = response;
    if (!headers.has('content-disposition')) return { status, body: await response.json() };
    const digest = sha256(new Uint8Array(await response.arrayBuffer()));
    return { status, body: { mediaType: headers.get('content-type'), digest } };
  }

  /** Waits for a job, and throws unless it succeeds. */
  async function finish(job: { id: string }) {
    for (;;) {
      const { status, error } = await call(`GET ~/jobs/${job.id}`);
      if (status === 'succeeded') return;
      if (status !== 'queued' && status !== 'running') throw new Error(`Job ${status}: ${error}`);
      await sleep(100);
    }
  }

  return { send, call, read, finish };
}
