import { randomUUID } from 'node:crypto';
import type { Person } from './people';

const RUNS_AN_IMPORT = 100;
const STEPS = 18;
const BETWEEN_IMPORTS_MS = 10_000;

/** Follows a job, and tells whether it finished. One that outlasts the measurement is cancelled. */
async function follow({ client, project, tally }: Person, job: string): Promise<boolean> {
  while (!tally.over) {
    const { status, error } = await client.call('GET /projects/{project}/jobs/{job}', {
      project,
      job,
    });
    if (status === 'succeeded') return true;
    if (status === 'failed') throw new Error(`A job failed: ${error}`);
    await tally.pause(500, () => 0.5);
  }
  await client.call('POST /projects/{project}/jobs/{job}/cancel', { project, job });
  return false;
}

function chats(): Blob {
  const lines = Array.from({ length: RUNS_AN_IMPORT }, () => {
    const messages = Array.from({ length: STEPS }, (_, index) => ({
      role: index % 2 ? 'assistant' : 'user',
      content: `${randomUUID()} `.repeat(14),
    }));
    return `${JSON.stringify({ outcome: 'failed', messages })}\n`;
  });
  return new Blob(lines);
}

export function keepImporting(lead: Person): Promise<void> {
  const { client, email, project, tally } = lead;
  return tally.repeat(async () => {
    await tally.timed('import', async () => {
      const target = {
        project,
        import: (await client.call('POST /projects/{project}/imports', { project })).id,
      };
      await client.call(
        'PUT /projects/{project}/imports/{import}/files',
        { ...target, path: 'runs.jsonl' },
        chats(),
      );
      const { job } = await client.call('POST /projects/{project}/imports/{import}/start', target);
      if (!(await follow(lead, job?.id ?? ''))) return;
      const text = String(RUNS_AN_IMPORT * STEPS);
      await tally.acknowledge({ kind: 'import', email, subject: target.import, text });
    });
    await tally.pause(BETWEEN_IMPORTS_MS, () => 0.5);
  });
}

/** One release after another, so that every size is measured with one under way. */
export function keepReleasing(lead: Person): Promise<void> {
  const { client, email, project, tally } = lead;
  let count = 0;
  return tally.repeat(async () => {
    const name = `v${++count}`;
    const { job } = await client.call('POST /projects/{project}/releases', { project, name });
    if (!(await follow(lead, job.id))) return;
    await tally.acknowledge({ kind: 'release', email, subject: job.id, text: name });
  });
}
