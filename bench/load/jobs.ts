import { randomUUID } from 'node:crypto';
import type { Person } from './people';

const RUNS_AN_IMPORT = 100;
const BETWEEN_IMPORTS_MS = 10_000;

/** Follows a job to its end. One that outlasts the measurement is cancelled. */
async function follow({ client, project, tally }: Person, job: string): Promise<void> {
  while (!tally.over) {
    const { status, error } = await client.call('GET /projects/{project}/jobs/{job}', {
      project,
      job,
    });
    if (status === 'succeeded') return;
    if (status === 'failed') throw new Error(`A job failed: ${error}`);
    await tally.pause(500, () => 0.5);
  }
  await client.call('POST /projects/{project}/jobs/{job}/cancel', { project, job });
}

function chats(): Blob {
  const lines = Array.from({ length: RUNS_AN_IMPORT }, () => {
    const messages = Array.from({ length: 18 }, (_, index) => ({
      role: index % 2 ? 'assistant' : 'user',
      content: `${randomUUID()} `.repeat(14),
    }));
    return `${JSON.stringify({ outcome: 'failed', messages })}\n`;
  });
  return new Blob(lines);
}

export function keepImporting(lead: Person): Promise<void> {
  const { client, project, tally } = lead;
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
      await follow(lead, job?.id ?? '');
    });
    await tally.pause(BETWEEN_IMPORTS_MS, () => 0.5);
  });
}

/** One release after another, so that every size is measured with one under way. */
export function keepReleasing(lead: Person): Promise<void> {
  const { client, project, tally } = lead;
  let count = 0;
  return tally.repeat(async () => {
    const { job } = await client.call('POST /projects/{project}/releases', {
      project,
      name: `v${++count}`,
    });
    await follow(lead, job.id);
  });
}
