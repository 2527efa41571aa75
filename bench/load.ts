import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import type { Role } from '@/lib/core/protocol/permissions';
import { hashPassword } from '@/lib/server/platform/auth/credentials';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { db } from '@/lib/server/platform/db';
import { PASSWORD, signIn } from '@/test/support/api-client';
import { seedMember, seedProject } from '@/test/support/seed';
import { countOverAssigned } from './load/audit';
import { keepImporting, keepReleasing } from './load/jobs';
import { adjudicate, annotate, oversee, REVIEW_MS, type Person } from './load/people';
import { Tally } from './load/tally';
import { seedCampaign, seedSigns } from './support/seed-campaign';
import { median, percentile } from './support/timing';
import { withServer } from './support/with-server';

const USUAL_RUNS = 2800;
const GROWTH_OF = ['claim', 'open', 'save', 'submit'];

interface Measured {
  runs: number;
  writes: number;
  writesByKind: Tally['writes'];
  lostWrites: number;
  overAssigned: number;
  errors: string[];
  milliseconds: Record<string, { n: number; median: number; p95: number }>;
}

/** A campaign that is half done, and its people's addresses. */
async function seed(
  runs: number,
): Promise<{ project: string; members: { email: string; roles: Role[] }[] }> {
  const project = await seedProject({}, 'Load');
  await seedCampaign(project, {
    runs,
    annotators: 100,
    steps: true,
    stepCount: 18,
    filler: 500,
    reviewed: 0.5,
  });
  await seedSigns(project);
  for (let extra = 0; extra < 4; extra++) await seedMember(project, 'adjudicator');
  await seedMember(project, 'lead');
  await db().user.updateMany({ data: { passwordHash: await hashPassword(PASSWORD) } });
  await db().$executeRaw`CHECKPOINT`;
  const members = await db().member.findMany({ include: { user: true } });
  return {
    project: project.slug,
    members: members.map(({ user, roles }) => ({ email: user.email, roles })),
  };
}

async function simulate(url: string, runs: number, seconds: number): Promise<Measured> {
  const { project, members } = await seed(runs);
  const tally = new Tally();
  const clients = [];
  for (const { email, roles } of members) {
    clients.push({
      email,
      roles,
      client: await tally.timed('signIn', () => signIn(url, email), true),
    });
  }
  const working = clients.flatMap(({ roles, ...member }) => {
    const person: Person = { ...member, project, tally };
    if (roles.includes('lead'))
      return [keepImporting, keepReleasing, oversee].map((work) => work(person));
    return roles.includes('adjudicator') ? adjudicate(person) : annotate(person);
  });

  // By then everyone has started, and the server's code is warm.
  await sleep(REVIEW_MS * 1.25);
  tally.measuring = true;
  await sleep(seconds * 1000);
  tally.end();
  await Promise.all(working);

  const round = (ms: number): number => Number(ms.toFixed(1));
  return {
    runs,
    writes: Object.values(tally.writes).reduce((sum, count) => sum + count, 0),
    writesByKind: tally.writes,
    lostWrites: await tally.countLost(),
    overAssigned: (await countOverAssigned()) + tally.givenTwice,
    errors: tally.errors,
    milliseconds: Object.fromEntries(
      [...tally.times].map(([name, times]) => [
        name,
        { n: times.length, median: round(median(times)), p95: round(percentile(times, 0.95)) },
      ]),
    ),
  };
}

function measure(runs: number, seconds: number): Promise<Measured> {
  console.error(`Simulating ${seconds} s on ${runs} runs`);
  return withServer((server) => {
    process.env.FAULTLINE_DATA = server.data;
    delete process.env.DATABASE_URL;
    return withDatabase(() => simulate(server.url, runs, seconds));
  });
}

/** `--runs N` measures that one size in place of the usual two. */
export default async function load(args: string[]): Promise<object> {
  const { values } = parseArgs({
    args,
    options: { runs: { type: 'string' }, seconds: { type: 'string', default: '75' } },
  });
  const sizes: Measured[] = [];
  for (const runs of values.runs ? [Number(values.runs)] : [USUAL_RUNS, 10 * USUAL_RUNS]) {
    sizes.push(await measure(runs, Number(values.seconds)));
  }

  const total = (count: (size: Measured) => number): number =>
    sizes.reduce((sum, size) => sum + count(size), 0);
  const [usual, tenfold] = sizes;
  const p95 = (size: Measured | undefined, name: string): number =>
    size?.milliseconds[name]?.p95 ?? NaN;
  const growth = GROWTH_OF.map(
    (name) => [name, Number((p95(tenfold, name) / p95(usual, name)).toFixed(2))] as const,
  );
  return {
    lostWrites: total((size) => size.lostWrites),
    overAssigned: total((size) => size.overAssigned),
    errors: total((size) => size.errors.length),
    worstGrowth: tenfold ? Math.max(...growth.map(([, ratio]) => ratio)) : null,
    growth: tenfold ? Object.fromEntries(growth) : null,
    sizes: sizes.map((size) => ({ ...size, errors: [...new Set(size.errors)].slice(0, 5) })),
  };
}
