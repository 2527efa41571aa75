import { mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { runSchema } from '@/lib/core/trace/run';
import type { Step } from '@/lib/core/trace/step';
import type { Entry } from '../files/entry';
import { loadRuns, type Loaded, type LoadOptions } from './load-runs';

const factsSchema = runSchema.omit({ steps: true, labels: true });

/**
 * Writes the inputs as Faultline JSON Lines. The last file may label the first run, so nothing can
 * be written until all are read. Steps wait in a temporary file meanwhile, not in memory.
 */
export async function convertRuns(
  inputs: (string | Entry)[],
  options: LoadOptions,
  write: (lines: AsyncIterable<Uint8Array | string>) => Promise<void>,
): Promise<Omit<Loaded, 'runs'>> {
  const folder = await mkdtemp(path.join(tmpdir(), 'faultline-convert-'));
  const spool = await open(path.join(folder, 'steps'), 'w+');
  const places = new WeakMap<Step[], { position: number; length: number }>();
  let position = 0;

  async function holdSteps(steps: Step[]): Promise<Step[]> {
    const bytes = Buffer.from(JSON.stringify(steps));
    await spool.writeFile(bytes);
    const held = steps.map((step) => ({ ...step, parts: [] }));
    places.set(held, { position, length: bytes.length });
    position += bytes.length;
    return held;
  }

  async function* lines({ runs }: Loaded): AsyncGenerator<Uint8Array | string> {
    for (const run of runs) {
      const place = places.get(run.steps) ?? { position: 0, length: 0 };
      yield `${JSON.stringify(factsSchema.parse(run)).slice(0, -1)},"steps":`;
      yield (await spool.read({ buffer: Buffer.alloc(place.length), ...place })).buffer;
      yield `,"labels":${JSON.stringify(run.labels)}}\n`;
    }
  }

  try {
    const loaded = await loadRuns(inputs, { ...options, holdSteps });
    await write(lines(loaded));
    return loaded;
  } finally {
    await spool.close();
    await rm(folder, { recursive: true, force: true });
  }
}
