import { describe, expect, it } from 'vitest';
import type { Run } from '@/lib/core/trace/run';
import { hasRealData, realData } from '@/test/support/real-data';
import { loadRuns } from '..';

const load = async (path: string) => (await loadRuns([realData(path)])).runs;

function withFailedItem(runs: Run[], outcome: string, name = /./): number {
  return runs.filter(
    (run) =>
      run.outcome === outcome &&
      run.grading?.some((item) => item.passed === false && name.test(item.name)),
  ).length;
}

describe.skipIf(!hasRealData)('grading and usage in public runs', { timeout: 120_000 }, () => {
  it('explains the airline failures', async () => {
    const runs = await load('tau-bench');
    expect(withFailedItem(runs, 'failed')).toBe(116);
    expect(withFailedItem(runs, 'failed', /^(Wrong arguments|\w+ call):/)).toBe(112);
    expect(withFailedItem(runs, 'succeeded')).toBe(0);
    expect(runs.find((run) => run.sourceId === '0' && run.trial === '0')?.grading).toMatchObject([
      {
        name: 'Wrong arguments: book_reservation',
        expected: { arguments: { nonfree_baggages: 0 } },
        actual: { arguments: { nonfree_baggages: 1 } },
        steps: [29],
      },
    ]);
  });

  it.each([
    ['agentrx/tau_retail', 29, /./],
    ['tau2-bench', 10, /^(Wrong arguments|\w+ call):/],
    ['inspect', 4, /^Scorer/],
    ['osworld', 1, /^Evaluator: compare_table/],
    ['theagentcompany', 1, /^Checkpoint 3/],
    ['mini-swe-agent', 2, /^Tests that the patch must fix/],
  ])('%s has a failed item on its %d failures and on no success', async (path, count, name) => {
    const runs = await load(path);
    expect([withFailedItem(runs, 'failed', name), withFailedItem(runs, 'succeeded')]).toEqual([
      count,
      0,
    ]);
  });

  it.each([
    ['openhands/output.jsonl', 'scikit-learn__scikit-learn-13142', 0.4090938],
    ['mini-swe-agent/output/deepseek_bench_dev', 'marshmallow-code__marshmallow-1359', 0.040853064],
  ])("the steps' costs in %s add up to the source's own total", async (path, id, total) => {
    const run = (await load(path)).find(({ sourceId }) => sourceId === id);
    expect(run?.steps.reduce((sum, step) => sum + (step.usage?.cost ?? 0), 0)).toBeCloseTo(
      total,
      7,
    );
  });
});
