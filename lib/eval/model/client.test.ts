import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { mockModel } from '@/test/support/mock-model';
import { modelSettings } from './settings';

const question = { system: 'Find it.', user: 'A run.', schema: z.object({ step: z.int() }) };
const KEY = 'secret-key-0123456789';

async function scratch() {
  const folder = await mkdtemp(path.join(tmpdir(), 'faultline-cache-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

describe('the model client', () => {
  it('reads a reply wrapped in reasoning and a code fence, and counts its tokens', async () => {
    const mock = await mockModel(() => ({ text: '<think>{1}</think>```json\n{"step":3}\n```' }));
    const client = mock.client();
    expect(await client.ask(question)).toEqual({ step: 3 });
    expect(client.usage).toEqual({ requests: 1, cached: 0, promptTokens: 100, replyTokens: 10 });
  });

  it('asks once more after a reply that does not fit, then calls it unusable', async () => {
    const mock = await mockModel(() => ({ json: { step: 'three' } }));
    await expect(mock.client().ask(question)).rejects.toMatchObject({ name: 'UnusableReply' });
    expect(mock.requests.map((request) => request.user.includes('step:'))).toEqual([false, true]);
  });

  it('waits as long as Retry-After says', async () => {
    const mock = await mockModel((_, index) =>
      index ? { json: { step: 1 } } : { status: 429, headers: { 'retry-after': '1' } },
    );
    await mock.client({ retries: 1 }).ask(question);
    expect(mock.requests[1]!.at - mock.requests[0]!.at).toBeGreaterThan(950);
  });

  it('gives up on a request that takes too long', async () => {
    const mock = await mockModel(() => ({ json: { step: 1 }, delayMs: 2000 }));
    await expect(mock.client({ timeoutSeconds: 0.05 }).ask(question)).rejects.toThrow(/timed out/);
  });

  it('stops once the endpoint has failed five times in a row', async () => {
    const client = (await mockModel(() => ({ status: 500 }))).client();
    const names: string[] = [];
    for (let i = 0; i < 5; i++) await client.ask(question).catch((e: Error) => names.push(e.name));
    expect(names).toEqual([...Array(4).fill('UnusableReply'), 'Refusal']);
  });

  it('keeps to its concurrency', async () => {
    const mock = await mockModel(() => ({ json: { step: 1 }, delayMs: 20 }));
    const client = mock.client({ concurrency: 2 });
    await Promise.all(Array.from({ length: 8 }, () => client.ask(question)));
    expect(mock.requests).toHaveLength(8);
    expect(mock.load.peak).toBeLessThanOrEqual(2);
  });

  it('drops a field that the server does not take', async () => {
    const mock = await mockModel(({ body }) =>
      body.response_format ? { status: 400, text: 'No response_format' } : { json: { step: 2 } },
    );
    expect(await mock.client().ask(question)).toEqual({ step: 2 });
  });

  it('answers from the disk cache, which never holds the key', async () => {
    const cacheDir = await scratch();
    const mock = await mockModel(() => ({ json: { step: 4, echo: KEY } }));
    await mock.client({ cacheDir, key: KEY }).ask(question);
    const again = mock.client({ cacheDir, key: KEY });
    expect(await again.ask(question)).toEqual({ step: 4 });
    expect([mock.requests.length, again.usage.cached]).toEqual([1, 1]);
    const [file] = (await readdir(cacheDir, { recursive: true })).filter((f) => f.endsWith('json'));
    expect(await readFile(path.join(cacheDir, file!), 'utf8')).not.toContain(KEY);
  });

  it('sends nothing that could pass the budget', async () => {
    const mock = await mockModel(() => ({ json: { step: 1 } }));
    const client = mock.client({ budgetTokens: 1150, contextTokens: 4000 });
    await client.ask(question);
    await expect(client.ask(question)).rejects.toThrow(/budget of 1,150 tokens \(110 spent\)/);
    expect(mock.requests).toHaveLength(1);
  });

  it('stops on a wrong key without repeating it', async () => {
    const mock = await mockModel(() => ({ status: 401, text: `Wrong key ${KEY}` }));
    await expect(mock.client({ key: KEY }).ask(question)).rejects.toThrow(/Wrong key \[key\]$/);
  });

  it("never sends another service's key from the environment", async () => {
    vi.stubEnv('OPENAI_API_KEY', KEY);
    onTestFinished(() => void vi.unstubAllEnvs());
    const mock = await mockModel(() => ({ json: { step: 1 } }));
    await mock.client().ask(question);
    expect(mock.requests[0]!.headers.authorization).toBeUndefined();
  });
});

describe('model settings', () => {
  it('have no default host', () => {
    expect(modelSettings({}, { FAULTLINE_MODEL_NAME: 'm', FAULTLINE_MODEL_KEY: KEY })).toBeNull();
  });

  it('refuse an endpoint that is not an address, or has no model name', () => {
    expect(() => modelSettings({ url: 'a model', name: 'm' }, {})).toThrow(/http/);
    expect(() => modelSettings({ url: 'http://127.0.0.1/v1' }, {})).toThrow(/MODEL_NAME/);
  });
});
