import { execFile } from 'node:child_process';
import { createReadStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { parseArgs, promisify } from 'node:util';
import pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import { holdPrivatePostgres } from '@/lib/server/platform/database/postgres/private-postgres';
import { generateChats } from './support/generate-chats';
import { milliseconds } from './support/timing';

const ENTRY = path.resolve(import.meta.dirname, '../bin/faultline.mjs');
const REPORT_PEAK = `process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))`;

/** The least that any importer must do: parse each line, and COPY its steps into a bare table. */
async function floor(client: pg.Client, file: string): Promise<void> {
  async function* rows(): AsyncGenerator<string> {
    for await (const line of createInterface({ input: createReadStream(file) })) {
      const { id, messages } = JSON.parse(line) as { id: string; messages: unknown[] };
      const row = (message: unknown, index: number) =>
        `${id}\t${index + 1}\t${JSON.stringify(message).replaceAll('\\', '\\\\')}\n`;
      yield messages.map(row).join('');
    }
  }
  await pipeline(rows, client.query(copyFrom('COPY bare FROM STDIN')));
}

/** Runs the command as a user would, in a process of its own. */
async function runImport(file: string, project: string, env: object) {
  const flags = ['--import', `data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`];
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    [...flags, ENTRY, 'import', file, '--project', project, '--json'],
    { env: { ...process.env, ...env } },
  );
  const peakMegabytes = Math.round((Number(/^peak (\d+)$/m.exec(stderr)?.[1]) * 1024) / 1e6);
  return { ...(JSON.parse(stdout) as { added: number; steps: number }), peakMegabytes };
}

/** Imports a generated file, 1 GB unless `--megabytes` says otherwise, and one a tenth its size. */
export default async function importBench(args: string[]): Promise<object> {
  const { values } = parseArgs({
    args,
    options: { megabytes: { type: 'string', default: '1000' } },
  });
  const folder = await mkdtemp(path.join(tmpdir(), 'faultline-bench-'));
  const postgres = await holdPrivatePostgres(folder);
  const client = new pg.Client(postgres.url);
  const env = { DATABASE_URL: postgres.url, FAULTLINE_DATA: folder };

  async function measure(megabytes: number) {
    const file = path.join(folder, 'runs.jsonl');
    const { runs, steps } = await generateChats(file, megabytes * 1e6);
    const timed = async (work: () => Promise<void>) => {
      // Neither side should pay for writing out what the other left in memory.
      await client.query('CHECKPOINT');
      return Math.round(await milliseconds(work));
    };
    const floorMs = await timed(() => floor(client, file));
    await client.query('TRUNCATE bare');
    let peakMegabytes = 0;
    const importMs = await timed(async () => {
      const report = await runImport(file, `bench-${megabytes}`, env);
      if (report.added !== runs || report.steps !== steps) throw new Error('Runs were lost.');
      peakMegabytes = report.peakMegabytes;
    });
    return { megabytes, runs, steps, floorMs, importMs, peakMegabytes };
  }

  try {
    await client.connect();
    await client.query('CREATE TABLE bare (run text, number int, body text)');
    // The first command also builds and migrates.
    await measure(0.1);
    const small = await measure(Number(values.megabytes) / 10);
    const large = await measure(Number(values.megabytes));
    return {
      timeOverFloor: Number((large.importMs / large.floorMs).toFixed(2)),
      peakMegabytes: large.peakMegabytes,
      tenfoldGrowth: Number((large.importMs / small.importMs).toFixed(2)),
      large,
      small,
    };
  } finally {
    await client.end();
    await postgres.release();
    await rm(folder, { recursive: true, force: true });
  }
}
