import { openAsBlob } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { addMember, firstLead, type ApiClient } from '@/test/support/api-client';
import { decisive } from '@/test/support/seed';
import type { Server } from '@/test/support/server';
import { generateChats } from './support/generate-chats';
import { median, milliseconds, percentile } from './support/timing';
import { withServer } from './support/with-server';

const project = 'busy';
const QUIET_ROUNDS = 40;
const BETWEEN_ROUNDS_MS = 300;

type Times = Record<'claim' | 'page' | 'submit', number[]>;

/** Claims a run, loads the review page and submits, again and again. */
async function reviewWhile(client: ApiClient, goOn: (round: number) => boolean): Promise<Times> {
  const times: Times = { claim: [], page: [], submit: [] };
  for (let round = 0, run = ''; goOn(round); round++) {
    const claim = async (): Promise<void> => {
      const { assignment } = await client.call('POST /projects/{project}/claims', { project });
      run = assignment?.view.run.id ?? '';
    };
    const page = async (): Promise<void> => {
      const headers = { cookie: client.cookie };
      const response = await fetch(`${client.url}/p/${project}/review`, { headers });
      if (!(await response.text()).includes(run)) throw new Error('The page lacks its run.');
    };
    const submit = (): Promise<unknown> =>
      client.call('POST /projects/{project}/runs/{run}/review', {
        project,
        run,
        answer: decisive(2),
      });
    times.claim.push(await milliseconds(claim));
    times.page.push(await milliseconds(page));
    times.submit.push(await milliseconds(submit));
    await sleep(BETWEEN_ROUNDS_MS);
  }
  return times;
}

/** As the import page does it: upload, start, and wait for the job. */
async function importFile(lead: ApiClient, file: string): Promise<void> {
  const { id } = await lead.call('POST /projects/{project}/imports', { project });
  const target = { project, import: id };
  const upload = { ...target, path: path.basename(file) };
  await lead.call('PUT /projects/{project}/imports/{import}/files', upload, await openAsBlob(file));
  let { job } = await lead.call('POST /projects/{project}/imports/{import}/start', target);
  while (job?.status === 'queued' || job?.status === 'running') {
    await sleep(500);
    job = await lead.call('GET /projects/{project}/jobs/{job}', { project, job: job.id });
  }
  if (job?.status !== 'succeeded') throw new Error(`The import failed: ${job?.error}`);
}

function summarise(times: Times): object {
  const figures = (sample: number[]): object => ({
    n: sample.length,
    median: Math.round(median(sample)),
    p95: Math.round(percentile(sample, 0.95)),
    longest: Math.round(Math.max(...sample)),
  });
  return Object.fromEntries(Object.entries(times).map(([name, each]) => [name, figures(each)]));
}

async function measure(server: Server, megabytes: number): Promise<object> {
  const [small, large] = [path.join(server.data, 'a.jsonl'), path.join(server.data, 'b.jsonl')];
  await generateChats(small, 20e6);
  await generateChats(large, megabytes * 1e6);
  const lead = await firstLead(server);
  await lead.call('POST /projects', { name: project });
  await importFile(lead, small);
  const annotator = await addMember(lead, project, 'annotator-1', ['annotator']);

  await reviewWhile(annotator, (round) => round < QUIET_ROUNDS / 2);
  const quiet = await reviewWhile(annotator, (round) => round < QUIET_ROUNDS);
  let importing = true;
  const [importMs, busy] = await Promise.all([
    milliseconds(() => importFile(lead, large).finally(() => (importing = false))),
    reviewWhile(annotator, () => importing),
  ]);
  return {
    pageOverQuiet: Number((median(busy.page) / median(quiet.page)).toFixed(2)),
    importMs: Math.round(importMs),
    quiet: summarise(quiet),
    busy: summarise(busy),
  };
}

/** An annotator's times while 1 GB (`--megabytes`) is uploaded and imported into their project. */
export default function duringImport(args: string[]): Promise<object> {
  const { values } = parseArgs({
    args,
    options: { megabytes: { type: 'string', default: '1000' } },
  });
  return withServer((server) => measure(server, Number(values.megabytes)));
}
