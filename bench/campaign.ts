import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { resolveProject } from '@/lib/server/projects/projects';
import { indexRuns } from '@/lib/server/runs/search';
import { updateStepFacts } from '@/lib/server/steps/turns-and-errors';
import { firstLead } from '@/test/support/api-client';
import { openPage, PAGES } from './support/pages';
import { seedCampaign, seedSigns } from './support/seed-campaign';
import { median, timeRounds } from './support/timing';
import { withServer } from './support/with-server';

const ANNOTATORS = 20;
const ROUNDS = 5;

/** How long a lead waits for each page of a large campaign. `--runs N` changes its size. */
export default async function campaign(args: string[]): Promise<object> {
  const { values } = parseArgs({ args, options: { runs: { type: 'string', default: '28000' } } });
  return withServer(async (server) => {
    const lead = await firstLead(server);
    const { slug } = await lead.call('POST /projects', { name: 'Campaign' });
    process.env.FAULTLINE_DATA = server.data;
    await withDatabase(async () =>
      seedCampaign(await resolveProject(slug), {
        runs: Number(values.runs),
        annotators: ANNOTATORS,
        steps: true,
      }),
    );
    await withDatabase(async () => seedSigns(await resolveProject(slug)));
    // Reviewers have opened these runs, which stores their turns.
    await withDatabase(() => updateStepFacts());
    await withDatabase(() => indexRuns());
    const { runs, pairs } = await lead.call('GET /projects/{project}/agreement', { project: slug });

    const times: [string, number[]][] = [];
    const unchangedMs: Record<string, number> = {};
    for (const [name, page] of Object.entries(PAGES)) {
      const open = () => openPage(lead, slug, page);
      const rounds: number[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        // Any change to the project ends its kept results.
        await lead.call('PATCH /projects/{project}', { project: slug, name: `${name} ${round}` });
        rounds.push(...(await timeRounds(1, open, 0)));
      }
      times.push([name, rounds.map(Math.round)]);
      unchangedMs[name] = Math.round(median(await timeRounds(ROUNDS, open, 0)));
    }
    return {
      runs,
      pairs,
      annotators: ANNOTATORS,
      cores: cpus().length,
      worstMedianMs: Math.max(...times.map(([, rounds]) => median(rounds))),
      medianMs: Object.fromEntries(times.map(([name, rounds]) => [name, median(rounds)])),
      unchangedMs,
      rawMs: Object.fromEntries(times),
    };
  });
}
