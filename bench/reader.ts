import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { chromium, type BrowserContext, type Page } from '@playwright/test';
import type { Step } from '@/lib/core/trace/step';
import { addMember, firstLead } from '@/test/support/api-client';
import { shareSession } from '@/test/support/browser-session';
import { chromiumOptions } from '@/test/support/chromium';
import type { Server } from '@/test/support/server';
import { hugeOutput, longSteps, numbered, returns, says } from '@/test/support/steps';
import { serveFloor } from './support/reader-floor';
import {
  countElements,
  kilobytesBeforeReadable,
  probedPage,
  timeNext,
  timeOpen,
  timeReady,
  type Opening,
} from './support/reader-page';
import { stress } from './support/reader-stress';
import { median } from './support/timing';
import { withServer } from './support/with-server';

const WARM_UP = 3;

/** Imports one failed run for each list of steps, and gives their pages' paths. */
async function importRuns(server: Server, project: string, runs: Step[][]): Promise<string[]> {
  const file = path.join(server.data, `${project}.jsonl`);
  const records = runs.map((steps, index) => {
    const id = `${project}-${index}`;
    return { sourceId: id, taskId: id, task: 'Check the invoices.', outcome: 'failed', steps };
  });
  await writeFile(
    file,
    records.map((record) => `${JSON.stringify(record)}\n`),
  );
  const imported = await server.cli('import', file, '--project', project);
  if (imported.status !== 0) throw new Error(imported.stderr);
  const { stdout } = await server.cli('convert', file);
  return stdout
    .trim()
    .split('\n')
    .map((line) => `/p/${project}/runs/${JSON.parse(line).id}`);
}

async function becomeAnnotator(server: Server, context: BrowserContext): Promise<void> {
  const lead = await firstLead(server);
  const annotator = await addMember(lead, 'queue', 'annotator-1', ['annotator']);
  const invitation = { project: 'reading', roles: ['annotator' as const] };
  const { path: link } = await lead.call('POST /projects/{project}/invitations', invitation);
  await annotator.call('POST /links/{token}', { token: link.slice(link.lastIndexOf('/') + 1) });
  await annotator.call('POST /projects/{project}/claims', { project: 'queue' });
  await shareSession(context, annotator);
}

/** Each round takes every measure in turn, so that a busy moment on the machine falls on all alike. */
async function inRounds<Name extends string>(
  rounds: number,
  measureAll: () => Promise<Record<Name, number>>,
): Promise<Record<Name, number[]>> {
  const times: Record<string, number[]> = {};
  for (let round = -WARM_UP; round < rounds; round++) {
    const measured = await measureAll();
    if (round < 0) continue;
    for (const [name, time] of Object.entries<number>(measured))
      (times[name] ??= []).push(Number(time.toFixed(1)));
  }
  return times;
}

async function coldKilobytes(page: Page, url: string): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send('Network.clearBrowserCache');
  await page.close();
  const fresh = await probedPage(page.context());
  await timeOpen(fresh, url);
  return kilobytesBeforeReadable(fresh);
}

async function measure(server: Server, context: BrowserContext, rounds: number): Promise<object> {
  const long = longSteps(2000);
  const huge = numbered(
    says('user', 'Copy the files.'),
    returns('bash', hugeOutput(5e6, 'disk is full')),
    says('assistant', 'Done.'),
  );
  const [shortRun = '', longRun = '', longestRun = '', hugeRun = ''] = await importRuns(
    server,
    'reading',
    [longSteps(130), long, longSteps(20_000), huge],
  );
  await importRuns(server, 'queue', Array<Step[]>(WARM_UP + rounds + 2).fill(long));
  await becomeAnnotator(server, context);

  const page = await probedPage(context);
  const floor = await serveFloor(context.request, longRun);
  const counts: number[] = [];
  const count = async (): Promise<void> => void counts.push(await countElements(page));
  const open = (url: string): Promise<Opening> => timeReady(page, url).finally(count);
  const times = await inRounds(rounds, async () => {
    const shortPage = await open(shortRun);
    const longPage = await open(longRun);
    const staticPage = await timeOpen(page, floor.url);
    const review = await open('/p/queue/review');
    return {
      openShort: shortPage.open,
      openLong: longPage.open,
      floor: staticPage,
      openReview: review.open,
      next: await timeNext(page, count),
      readyShort: shortPage.ready,
      readyLong: longPage.ready,
      readyReview: review.ready,
      paintReview: review.paint,
    };
  }).finally(floor.stop);
  const ratio = (a: number[], b: number[]): number => Number((median(a) / median(b)).toFixed(2));
  const steps20000 = await stress(page, longestRun, 20_000, 'INV-14899 does not');
  const step5Megabytes = await stress(page, hugeRun, huge.length, 'disk is full');

  return {
    openLongOverShort: ratio(times.openLong, times.openShort),
    openOverFloor: ratio(times.openLong, times.floor),
    nextOverOpen: ratio(times.next, times.openReview),
    readyLongOverShort: ratio(times.readyLong, times.readyShort),
    readyOverOpen: ratio(times.readyReview, times.openReview),
    readyOverPaint: ratio(times.readyReview, times.paintReview),
    elements: Math.max(...counts, steps20000.elements, step5Megabytes.elements),
    coldKilobytes: Math.round(await coldKilobytes(page, '/p/queue/review')),
    longRunMegabytes: Number((JSON.stringify(long).length / 1e6).toFixed(1)),
    medianMs: Object.fromEntries(
      Object.entries(times).map(([name, sample]) => [name, median(sample)]),
    ),
    timesMs: times,
    steps20000,
    step5Megabytes,
  };
}

export default function reader(args: string[]): Promise<object> {
  const { values } = parseArgs({ args, options: { rounds: { type: 'string', default: '11' } } });
  return withServer(async (server) => {
    const browser = await chromium.launch(chromiumOptions());
    try {
      const viewport = { width: 1280, height: 800 };
      const context = await browser.newContext({ baseURL: server.url, viewport });
      return await measure(server, context, Number(values.rounds));
    } finally {
      await browser.close();
    }
  });
}
