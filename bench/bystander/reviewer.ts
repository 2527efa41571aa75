// The bystander, as a process of its own, so that nothing the other clients do can delay its clock.
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer } from '@/lib/core/labels/answer';
import { apiClient } from '@/test/support/api-client';
import { now, ROUND_MS, type Request, type Sample } from './waits';

const [url = '', cookie = '', project = ''] = process.argv.slice(2);
const client = apiClient(url, cookie);
const ownDelay = monitorEventLoopDelay();

async function timed<T>(request: Request, send: () => Promise<T>): Promise<T> {
  const from = now();
  ownDelay.reset();
  const reply = await send();
  process.send?.({ request, from, to: now(), ownDelayMs: ownDelay.max / 1e6 } satisfies Sample);
  return reply;
}

async function review(round: number): Promise<void> {
  const { assignment, empty } = await timed('claim', () =>
    client.call('POST /projects/{project}/claims', { project }),
  );
  if (!assignment) throw new Error(`The reviewer was given no run: ${empty?.reason}`);
  const target = { project, run: assignment.view.run.id };

  const page = await timed('open', async () =>
    (await fetch(`${url}/p/${project}/review?run=${target.run}`, { headers: { cookie } })).text(),
  );
  if (!page.includes('data-step="1"')) throw new Error('The review page shows no step.');

  const answer: Answer = {
    verdict: 'decisive',
    steps: [2],
    failureClass: 'planning',
    confidence: 'medium',
    shouldHave: `Round ${round}`,
    findings: [],
  };
  const draft = { ...target, draft: answer, baseVersion: assignment.draftVersion };
  const { version } = await timed('save', () =>
    client.call('PUT /projects/{project}/runs/{run}/draft', draft),
  );
  await timed('submit', () =>
    client.call('POST /projects/{project}/runs/{run}/review', {
      ...target,
      answer,
      draftVersion: version,
    }),
  );
}

ownDelay.enable();
process.on('disconnect', () => process.exit());
for (let round = 0; ; round++) {
  const due = now() + ROUND_MS;
  await review(round);
  await sleep(Math.max(0, due - now()));
}
