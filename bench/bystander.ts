import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cpus } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { lowerOwnPriority } from '@/lib/server/platform/priority';
import { addMember, firstLead, type ApiClient } from '@/test/support/api-client';
import { PROJECT_ACTIONS } from './bystander/project-actions';
import { RUN_ACTIONS } from './bystander/run-actions';
import { seedProject, type Action, type Scene } from './bystander/scene';
import { during, now, overIdle, REQUESTS, waitsOf } from './bystander/waits';
import type { Period, Sample } from './bystander/waits';
import { median, percentile } from './support/timing';
import { withServer } from './support/with-server';

const ACTIONS: Record<string, Action> = { ...RUN_ACTIONS, ...PROJECT_ACTIONS };
const REVIEWED_RUNS = 28_000;
/** Five minutes of reviews take 1,500. */
const WAITING_RUNS = 4000;
const WARM_UP_MS = 8000;
const SETTLE_MS = 2000;

/** Repeats an action until it has been under way for that long. Preparing a go does not count. */
async function repeat(action: Action, scene: Scene, ms: number): Promise<Period[]> {
  const prepare = await action(scene);
  const goes: Period[] = [];
  for (let spent = 0; spent < ms;) {
    const work = await prepare(goes.length);
    const from = now();
    await work();
    goes.push({ from, to: now() });
    spent += now() - from;
  }
  return goes;
}

/** Resolves to what `work` gives, and every request that the reviewer made meanwhile. */
async function whileReviewing<T>(
  { url, cookie }: ApiClient,
  project: string,
  work: () => Promise<T>,
): Promise<[T, Sample[]]> {
  const entry = path.join(import.meta.dirname, 'bystander', 'reviewer.ts');
  const reviewer = fork(entry, [url, cookie, project]);
  const samples: Sample[] = [];
  reviewer.on('message', (sample: Sample) => samples.push(sample));
  const failure = once(reviewer, 'exit').then(() => {
    throw new Error('A request of the reviewer failed.');
  });
  const nextSample = () => Promise.race([once(reviewer, 'message'), failure]);
  try {
    await nextSample();
    // This process stands for other people's machines, so it takes no processor from the server.
    lowerOwnPriority();
    const result = await Promise.race([work(), failure]);
    await nextSample();
    return [result, samples];
  } finally {
    reviewer.kill();
  }
}

async function measure(scene: Scene, names: string[], ms: number): Promise<object> {
  const project = scene.project.slug;
  const bystander = await addMember(scene.lead, project, 'bystander', ['annotator']);
  async function rest(after: number): Promise<Period> {
    await sleep(after);
    const from = now();
    await sleep(1.5 * ms);
    return { from, to: now() };
  }

  const goes = new Map<string, Period[]>();
  const [rests, samples] = await whileReviewing(bystander, project, async () => {
    const first = await rest(WARM_UP_MS);
    for (const [name, action] of Object.entries(ACTIONS)) {
      if (!names.includes(name)) continue;
      console.error(`${Math.round(process.uptime())} s: ${name}`);
      goes.set(name, await repeat(action, scene, ms));
    }
    return [first, await rest(SETTLE_MS)];
  });

  const idle = rests.map((period) => waitsOf(during(samples, [period])));
  const results = [...goes].map(([name, periods]) => {
    const waits = waitsOf(during(samples, periods));
    const actionMs = Math.round(median(periods.map(({ from, to }) => to - from)));
    const longestMs = Math.max(...REQUESTS.map((request) => waits[request].longest));
    return {
      name,
      overIdle: overIdle(waits, idle),
      longestMs,
      goes: periods.length,
      actionMs,
      waits,
    };
  });
  const ownDelays = samples.map(({ ownDelayMs }) => ownDelayMs);
  return {
    worstOverIdle: Math.max(...results.map((result) => result.overIdle)),
    longestMs: Math.max(...results.map((result) => result.longestMs)),
    overIdle: Object.fromEntries(results.map((result) => [result.name, result.overIdle])),
    /** How far the two idle periods differ, which is the noise in every ratio. */
    idleOverIdle: Math.max(...idle.map((waits) => overIdle(waits, idle))),
    clientDelayP95Ms: Math.round(percentile(ownDelays, 0.95)),
    cores: cpus().length,
    idle: { before: idle[0], after: idle[1] },
    actions: Object.fromEntries(results.map(({ name, ...result }) => [name, result])),
  };
}

/**
 * One reviewer's waits while each heavy action runs in turn. `--only NAME` can be repeated,
 * `--scale 0.05` shrinks every run and project, and `--seconds` is the time given to each action.
 */
export default function bystander(args: string[]): Promise<object> {
  const { values } = parseArgs({
    args,
    options: {
      only: { type: 'string', multiple: true, default: Object.keys(ACTIONS) },
      scale: { type: 'string', default: '1' },
      seconds: { type: 'string', default: '12' },
    },
  });
  if (!values.only.every((name) => name in ACTIONS)) {
    throw new Error(`The actions are ${Object.keys(ACTIONS).join(', ')}.`);
  }
  const sized = (full: number): number => Math.ceil(full * Number(values.scale));
  return withServer(async (server) => {
    const lead = await firstLead(server);
    process.env.FAULTLINE_DATA = server.data;
    return withDatabase(async () => {
      const runs = sized(REVIEWED_RUNS) + WAITING_RUNS;
      const size = { runs, annotators: 20, reviewed: 1 - WAITING_RUNS / runs };
      const scene = { lead, project: await seedProject(lead, size), sized };
      const figures = await measure(scene, values.only, Number(values.seconds) * 1000);
      return { ...figures, scale: Number(values.scale) };
    });
  });
}
