import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { seededRandom } from '@/lib/core/random';
import { openReleaseFolder } from '@/lib/formats/release/read';
import { reviewColumns, settleRuns } from '@/lib/server/labels/settle-runs';
import { withDatabase } from '@/lib/server/platform/database/open-database';
import { db, transaction } from '@/lib/server/platform/db';
import { faultline, scratchFolder } from '@/test/support/processes';
import { decisive, seedProject, seedRun } from '@/test/support/seed';

const STEPS = 18;

/** Synthetic runs with two agreeing reviews and a correction each, so that every export is written. */
async function seed(runs: number, stepCharacters: number): Promise<string> {
  const project = await seedProject({}, 'Release benchmark');
  const { id: first, sourceKey } = await seedRun(project);
  const random = seededRandom(1);
  const words = Array.from({ length: stepCharacters }, () =>
    Math.floor(random() * 1e8).toString(36),
  );
  const text = words.join(' ');
  await db().$executeRaw`
    INSERT INTO "Run" ("projectId", digest, "stepsDigest", "sourceKey", "sourceId", task, outcome, "stepCount", "reviewsWanted")
    SELECT ${project.id}, md5(n::text), md5(n::text), ${sourceKey}, n::text, 'Task ' || n, 'failed', ${STEPS}, 2
    FROM generate_series(1, ${runs}::int) n`;
  await db().$executeRaw`
    INSERT INTO "Step" ("runId", number, "sourceRef", actor, role, error, summary, size, parts)
    SELECT r.id, n, n::text, 'agent', 'agent', false, '', ${stepCharacters},
      json_build_array(json_build_object('type', 'text', 'text', r.digest || ' ' ||
        substr(${text}, 1 + (r.id * 31 + n * 97) % ${stepCharacters * 4}, ${stepCharacters})))::text
    FROM "Run" r, generate_series(1, ${STEPS}::int) n WHERE r.id > ${first}`;

  const ids = Array.from({ length: runs }, (_, index) => first + 1 + index);
  await db().review.createMany({
    data: ids.flatMap((runId) => {
      const step = 1 + (runId % STEPS);
      const answer = decisive(step, { correction: { step, part: 0, text: 'Checked first.' } });
      return ['One', 'Two'].map((source) => ({
        ...{ projectId: project.id, runId, origin: 'synthetic' as const, source },
        reviewerKey: `synthetic:${source}`,
        ...reviewColumns(answer),
      }));
    }),
  });
  await db().$executeRaw`ANALYZE`;
  await transaction((tx) => settleRuns(tx, project, ids));
  return project.slug;
}

/** The peak resident memory of `faultline release`, in a process of its own. */
export default async function bench(args: string[]): Promise<object> {
  const { values } = parseArgs({
    args,
    options: {
      runs: { type: 'string', default: '28000' },
      'step-characters': { type: 'string', default: '1500' },
    },
  });
  const folder = scratchFolder();
  const [out, peakFile, probe] = [
    `${folder}/out`,
    `${folder}/peak`,
    path.join(folder, 'probe.cjs'),
  ];
  await writeFile(
    probe,
    `process.on('exit', () => require('node:fs').appendFileSync(${JSON.stringify(peakFile)}, process.resourceUsage().maxRSS + '\\n'));`,
  );
  process.env.FAULTLINE_DATA = path.join(folder, 'data');
  delete process.env.DATABASE_URL;
  try {
    return await withDatabase(async () => {
      const project = await seed(Number(values.runs), Number(values['step-characters']));
      const { FAULTLINE_DATA, DATABASE_URL } = process.env;
      await faultline(['--help']);
      const start = performance.now();
      const { status, stderr } = await faultline(
        ['release', '--project', project, '--name', 'v1', '--out', out],
        { FAULTLINE_DATA, DATABASE_URL, NODE_OPTIONS: `--require ${JSON.stringify(probe)}` },
      );
      if (status !== 0) throw new Error(stderr);
      const seconds = (performance.now() - start) / 1000;
      const { counts, files } = (await openReleaseFolder(out)).manifest;
      const kibibytes = (await readFile(peakFile, 'utf8')).trim().split('\n').map(Number);
      return {
        runs: counts.runs,
        releaseMegabytes: Math.round(files.reduce((sum, file) => sum + file.bytes, 0) / 1e6),
        peakMegabytes: Math.round((Math.max(...kibibytes) * 1024) / 1e6),
        seconds: Number(seconds.toFixed(1)),
      };
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
