import { describe, expect, it } from 'vitest';
import { reportTables } from '@/lib/core/evaluation/tables';
import { evaluateRuns, labelledRun } from '@/test/support/scored-runs';
import { spreadOf } from './ablations';

const runs = Array.from({ length: 30 }, (_, at) => labelledRun(`r${at}`, 1 + ((at * at) % 7)));
const ablated = async (seed: number, seeds?: number) =>
  (await evaluateRuns(runs, [], { ablations: ['size'], seed, seeds })).report;

describe('ablations over seeds', () => {
  it('give the mean, sample standard deviation and range of the seeds that have a value', () => {
    // numpy.std([0.2, 0.5, 0.3], ddof=1)
    expect(spreadOf([0.2, null, 0.5, 0.3])).toMatchObject({
      mean: expect.closeTo(1 / 3, 12),
      sd: expect.closeTo(0.15275252316519466, 12),
      min: 0.2,
      max: 0.5,
    });
    expect(spreadOf([0.2, null])).toMatchObject({ mean: 0.2, sd: null });
    expect(spreadOf([null, null])).toMatchObject({ mean: null, max: null });
  });

  it('give for each seed what that seed gives alone', async () => {
    const alone = await Promise.all([7, 8, 9].map((seed) => ablated(seed)));
    const report = await ablated(7, 3);
    expect(report.ablations.map(({ overSeeds: _, ...row }) => row)).toEqual(alone[0]?.ablations);
    expect(report.ablations.map((row) => row.overSeeds?.exact.values)).toEqual(
      [0, 1, 2, 3].map((row) => alone.map(({ ablations }) => ablations[row]?.exact.value)),
    );
    expect(report.ablations[0]?.overSeeds?.exact.sd).toBeGreaterThan(0);
    expect(reportTables(report).find(({ id }) => id === 'ablation-seeds')?.rows).toHaveLength(4);
    expect(await ablated(7, 1)).toEqual(alone[0]);
  });
});
