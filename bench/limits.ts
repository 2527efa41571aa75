import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { holdPrivatePostgres } from '@/lib/server/platform/database/postgres/private-postgres';
import { faultline, runNode, type Env } from '@/test/support/processes';
import { SHAPES, writeLargestRuns } from './support/largest-runs';

const HEAP_MEGABYTES = 2048;
const CALLS = path.join(import.meta.dirname, 'support', 'limits-calls.ts');
const project = 'largest';

type Figures = { peakMegabytes: number; seconds: number } | { failed: string };

/**
 * Takes runs at the limits through every stage, each in a process of its own with a task process's
 * heap, and gives that process's peak resident memory. `--share` makes the runs smaller.
 */
export default async function bench(args: string[]): Promise<object> {
  const { values } = parseArgs({
    args,
    options: {
      shapes: { type: 'string', default: Object.keys(SHAPES).join() },
      share: { type: 'string', default: '0.98' },
      skip: { type: 'string', default: '' },
    },
  });
  const folder = await mkdtemp(path.join(tmpdir(), 'faultline-bench-'));
  const at = (name: string): string => path.join(folder, name);
  const postgres = await holdPrivatePostgres(folder);
  const [runs, peak, probe] = [at('runs.jsonl'), at('peak'), at('probe.cjs')];
  const env: Env = {
    DATABASE_URL: postgres.url,
    FAULTLINE_DATA: folder,
    NODE_OPTIONS: `--max-old-space-size=${HEAP_MEGABYTES} --require ${JSON.stringify(probe)}`,
  };
  const command = (...words: string[]) => faultline(words, env);
  const call = (name: string) => runNode(['--import', 'tsx', CALLS, name, project, runs], env);
  const stages: Record<string, () => ReturnType<typeof faultline>> = {
    preview: () => call('preview'),
    import: () => command('import', runs, '--project', project),
    open: () => call('open'),
    search: () => call('search'),
    evidence: () => call('evidence'),
    diagnose: () => call('diagnose'),
    release: () =>
      command(
        ...['release', '--project', project, '--name', 'v1', '--out', at('release')],
        ...['--mask', 'ana@example.com'],
      ),
    evaluate: () => call('evaluate'),
    backup: () => command('backup', at('backup.zip')),
    restore: () =>
      faultline(['restore', at('backup.zip')], {
        ...env,
        DATABASE_URL: undefined,
        FAULTLINE_DATA: at('restored'),
      }),
  };

  async function measure(stage: () => ReturnType<typeof faultline>): Promise<Figures> {
    await writeFile(peak, '');
    const start = performance.now();
    const { status, stdout, stderr } = await stage();
    if (status !== 0)
      return { failed: /FATAL.*/.exec(stderr)?.[0] ?? (stdout + stderr).slice(-600) };
    const kibibytes = (await readFile(peak, 'utf8')).trim().split('\n').map(Number);
    return {
      peakMegabytes: Math.round((Math.max(...kibibytes) * 1024) / 1e6),
      seconds: Math.round((performance.now() - start) / 1000),
    };
  }

  try {
    await writeFile(
      probe,
      `process.on('exit', () => require('node:fs').appendFileSync(${JSON.stringify(peak)}, process.resourceUsage().maxRSS + '\\n'));`,
    );
    await writeLargestRuns(runs, values.shapes.split(','), Number(values.share));
    // The first command also builds.
    await command('--help');
    const figures: Record<string, Figures> = {};
    for (const [name, stage] of Object.entries(stages)) {
      if (values.skip.split(',').includes(name)) continue;
      figures[name] = await measure(stage);
      console.error(name, figures[name]);
    }
    const failures = Object.values(figures).filter((each) => 'failed' in each).length;
    return { failures, heapMegabytes: HEAP_MEGABYTES, stages: figures };
  } finally {
    await postgres.release();
    await rm(folder, { recursive: true, force: true });
  }
}
