import { readdir, readFile, writeFile } from 'node:fs/promises';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { mockModel } from '@/test/support/mock-model';
import { scratchFolder } from '@/test/support/release-input';
import { evaluateRuns, labelledRun } from '@/test/support/scored-runs';
import { ABSTAIN, modelOf, type Method } from '../method';

const runs = [labelledRun('a', 2), labelledRun('b', 3)];

/** Asks once about a finished run, and once more at each step in flight. */
const asker: Method = {
  name: 'asker',
  description: '',
  needsModel: true,
  prepare(context) {
    const ask = (user: string) =>
      modelOf(context)
        .ask({ system: '', user, schema: z.object({}) })
        .then(() => ABSTAIN);
    return {
      locate: ({ task }) => ask(task),
      watch:
        () =>
        ({ number }) =>
          ask(String(number)),
    };
  },
};

describe('the cost of a run', () => {
  it('counts a cached reply at what it first took, or not at all if that was not kept', async () => {
    const mock = await mockModel(() => ({ json: {} }));
    const cacheDir = await scratchFolder();
    const evaluated = async (leadTime = false) => {
      const options = { methods: [asker], model: mock.client({ cacheDir }), time: true, leadTime };
      return (await evaluateRuns(runs, [], options)).report;
    };
    const storePrice = async (price?: object) => {
      const names = await readdir(cacheDir, { recursive: true });
      for (const name of names.filter((each) => each.endsWith('.json'))) {
        const file = `${cacheDir}/${name}`;
        const entry = JSON.parse(await readFile(file, 'utf8')) as object;
        await writeFile(file, JSON.stringify({ ...entry, price }));
      }
    };
    const tokens = { value: 110, n: 2 };
    expect((await evaluated(true)).methods.asker?.cost).toMatchObject({ tokens, cachedRuns: 0 });
    expect((await evaluated()).methods.asker?.cost).toMatchObject({ tokens, cachedRuns: 2 });

    await storePrice({ tokens: 110, seconds: 500 });
    expect((await evaluated()).methods.asker?.cost?.seconds.value).toBeGreaterThanOrEqual(500);

    await storePrice(undefined);
    const report = await evaluated();
    const unknown = { value: null };
    expect(report.methods.asker?.cost).toMatchObject({ tokens: unknown, seconds: unknown });
    expect(report.warnings.join()).toMatch(/asker: the cost of 2 runs is left out/);
    expect(mock.requests.filter(({ user }) => user.startsWith('Task'))).toHaveLength(2);
  });

  it('has seconds only when they are asked for', async () => {
    const cost = async (time: boolean) =>
      (await evaluateRuns(runs, ['anomaly'], { time })).report.methods.anomaly?.cost;
    expect(await cost(false)).toMatchObject({ tokens: { value: 0 }, seconds: { n: 0 } });
    expect(await cost(true)).toMatchObject({ seconds: { n: 2 } });
  });
});
