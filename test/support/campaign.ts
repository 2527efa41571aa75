import { expect, vi } from 'vitest';
import type { ApiClient } from './api-client';
import { decisive } from './seed';

export const PATIENT = { timeout: 120_000, interval: 100 };

/** A JSON Lines file of failed chats, two steps each. */
export function chats(count: number, topic = 'sum') {
  const lines = Array.from({ length: count }, (_, index) => {
    const messages = [
      { role: 'user', content: `Work out ${topic} ${index}.` },
      { role: 'assistant', content: `I cannot work out ${topic} ${index}.` },
    ];
    return `${JSON.stringify({ id: `${topic}-${index}`, outcome: 'failed', messages })}\n`;
  });
  return lines.join('');
}

/** Uploads a file and starts its import. Resolves to the ids of the import and its job. */
export async function startImport(lead: ApiClient, project: string, text: string) {
  const { id } = await lead.call('POST /projects/{project}/imports', { project });
  const file = { project, import: id, path: 'chats.jsonl' };
  await lead.call('PUT /projects/{project}/imports/{import}/files', file, new Blob([text]));
  const { job } = await lead.call('POST /projects/{project}/imports/{import}/start', file);
  return { id, job: job!.id };
}

export async function expectJobToSucceed(lead: ApiClient, project: string, job: string) {
  const read = () => lead.call('GET /projects/{project}/jobs/{job}', { project, job });
  await vi.waitFor(
    async () => expect((await read()).status).not.toMatch(/queued|running/),
    PATIENT,
  );
  expect(await read()).toMatchObject({ status: 'succeeded', error: null });
}

export async function claim(annotator: ApiClient, project: string) {
  const { assignment } = await annotator.call('POST /projects/{project}/claims', { project });
  return assignment?.view.run.id;
}

export function submit(annotator: ApiClient, project: string, run: string) {
  return annotator.call('POST /projects/{project}/runs/{run}/review', {
    project,
    run,
    answer: decisive(2),
  });
}
