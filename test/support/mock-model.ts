import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { createModelClient } from '@/lib/eval/model/client';
import type { ModelSettings } from '@/lib/eval/model/settings';

type Body = { messages?: { role: string; content: string }[]; input?: string[] } & Record<
  string,
  unknown
>;

export type MockRequest = {
  system: string;
  user: string;
  body: Body;
  headers: IncomingHttpHeaders;
  /** Milliseconds, on the `performance` clock. */
  at: number;
};

export type MockReply = {
  json?: unknown;
  /** The reply as it stands, or the error's message when there is a `status`. */
  text?: string;
  embeddings?: number[][];
  status?: number;
  headers?: Record<string, string>;
  delayMs?: number;
};

function payload(reply: MockReply): object {
  if (reply.status) return { error: { message: reply.text ?? 'Failed' } };
  if (reply.embeddings) {
    const data = reply.embeddings.map((embedding, index) => ({ index, embedding }));
    return { data, usage: { prompt_tokens: 100 } };
  }
  const message = { role: 'assistant', content: reply.text ?? JSON.stringify(reply.json) };
  return {
    choices: [{ index: 0, finish_reason: 'stop', message }],
    usage: { prompt_tokens: 100, completion_tokens: 10 },
  };
}

/** A local server that speaks the OpenAI protocol. It closes when the calling test ends. */
export async function mockModel(answer: (request: MockRequest, index: number) => MockReply) {
  const requests: MockRequest[] = [];
  const load = { now: 0, peak: 0 };
  const server = createServer(async (incoming, response) => {
    const body = (await json(incoming)) as Body;
    const said = (role: string) => body.messages?.find((m) => m.role === role)?.content ?? '';
    const { headers } = incoming;
    const at = performance.now();
    const request = { system: said('system'), user: said('user'), body, headers, at };
    const reply = answer(request, requests.push(request) - 1);
    load.peak = Math.max(load.peak, ++load.now);
    if (reply.delayMs) await sleep(reply.delayMs);
    load.now--;
    response.writeHead(reply.status ?? 200, {
      'content-type': 'application/json',
      ...reply.headers,
    });
    response.end(JSON.stringify(payload(reply)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const client = (settings: Partial<ModelSettings> = {}) =>
    createModelClient({ url, name: 'mock', retries: 0, ...settings });
  return { url, requests, load, client };
}
