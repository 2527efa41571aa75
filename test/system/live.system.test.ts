import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { firstLead } from '../support/api-client';
import { PATIENT } from '../support/campaign';
import { killServer, nodeChildren } from '../support/faults';
import { testFolder, testServer } from '../support/scratch';
import { toolSpan } from '../support/spans';

it('reads and freezes every span that was acknowledged before kill -9', async () => {
  const data = testFolder();
  const server = await testServer({ data });
  const lead = await firstLead(server);
  const { slug: project } = await lead.call('POST /projects', { name: 'Traces' });
  const { token } = await lead.call('POST /projects/{project}/tokens', { project, name: 'Agent' });
  const [watched, closed] = ['ab'.repeat(16), 'cd'.repeat(16)];
  const spans = [watched, closed].flatMap((id) => [3, 1, 2].map((at) => toolSpan(id, at)));
  const peek = (id: string) =>
    lead.call('GET /projects/{project}/live-runs/{id}', { project, id, catchUp: false });

  const worker = nodeChildren(server).find(({ command }) => /worker/.test(command))!;
  process.kill(worker.pid, 'SIGSTOP');
  try {
    const reply = await fetch(`${server.url}/api/v1/projects/${project}/otlp/v1/traces`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: gzipSync(JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] })),
    });
    expect(await reply.json()).toEqual({});
    expect(await peek(watched)).toMatchObject({ spanCount: 3, stepCount: 0, catchingUp: true });
  } finally {
    killServer(server);
  }

  await testServer({ data, port: Number(new URL(server.url).port) });
  const ending = { project, id: closed, outcome: 'failed', unblind: true } as const;
  expect(await lead.call('POST /projects/{project}/live-runs/{id}/close', ending)).toMatchObject({
    stepCount: 3,
    run: expect.any(String),
  });
  await expect
    .poll(() => peek(watched), PATIENT)
    .toMatchObject({ stepCount: 3, catchingUp: false });
});
