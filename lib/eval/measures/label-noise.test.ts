import { appendFile, cp } from 'node:fs/promises';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { agreementReport } from '@/lib/core/agreement/report';
import { seededRandom } from '@/lib/core/random';
import { proportion } from '@/lib/core/stats/bootstrap';
import type { Basis } from '@/lib/formats/release/lines';
import {
  releaseEntry,
  releaseInput,
  scratchFolder,
  writtenRelease,
} from '@/test/support/release-input';
import { evaluateRuns, labelledRun, stepLabel } from '@/test/support/scored-runs';
import { loadCorpus } from '../corpus/load';
import { evaluate, type EvaluateOptions } from '../evaluation/evaluate';
import { lastStep } from '../methods/heuristics';
import { textReport } from '../report/text';
import { bySettlement } from './label-noise';

async function scoreRelease(folder: string, options: Partial<EvaluateOptions> = {}) {
  const { corpus } = await loadCorpus([folder]);
  return (await evaluate(corpus, { seed: 0, methods: [lastStep], ...options })).report;
}

/** A run of three steps with two reviews. The first review is the final label. */
function reviewed(name: string, basis: Basis, step: number, second = step) {
  const entry = releaseEntry(name, { label: { steps: [step] } });
  entry.final!.basis = basis;
  entry.reviews.push({ ...entry.reviews[0]!, annotator: 'annotator-2', steps: [second] });
  return entry;
}

describe('label noise', () => {
  it('sets agreed labels against ruled ones, by how the release settled them', async () => {
    const { folder } = await writtenRelease(
      releaseInput([
        reviewed('a', 'agreed', 3),
        reviewed('close', 'agreed', 3, 2),
        reviewed('c', 'ruled', 2, 1),
        reviewed('d', 'consensus', 3, 1),
        reviewed('e', 'imported', 2, 1),
        releaseEntry('single'),
      ]),
    );
    const report = await scoreRelease(folder);
    expect(report.methods['last-step']?.labelNoise?.exact).toMatchObject({
      agreed: { value: 1, n: 2 },
      ruled: { value: 1 / 3, n: 3 },
      agreedLessRuled: { value: expect.closeTo(2 / 3), n: 5 },
      disputed: { value: null, reason: 'no label was disputed' },
    });
    expect(textReport(report)).toMatch(/Exact +last-step +100\.0%.* 33\.3%.* 66\.7%.* 20\.0%/);
  });

  it('keeps every pair when one source is scored against', async () => {
    const runs = [10, 3].map((other) =>
      labelledRun(`${other}`, 10, {
        labels: [stepLabel([10]), stepLabel([other], { source: 'Other' })],
      }),
    );
    const { report } = await evaluateRuns(runs, ['last-step'], { labelSource: 'Other' });
    expect(report.humanAgreement.exact).toMatchObject({ value: 0.5, n: 2 });
    const { agreedLessDisputed, ruled } = report.methods['last-step']!.labelNoise!.exact;
    expect([agreedLessDisputed.value, ruled.value]).toEqual([1, null]);
  });

  it.each([
    [0.4, 40],
    [0.05, 20],
  ])('seldom finds a difference where both accuracies are %d', (rate, tasks) => {
    const found = Array.from({ length: 300 }, (_, seed) => {
      const random = seededRandom(seed);
      const outcomes = Array.from({ length: 2 * tasks }, (_, task) => {
        const settled = task < tasks ? 'agreed' : 'ruled';
        return Array(3).fill({ group: `${task}`, settled, right: random() < rate });
      });
      const { low, high } = bySettlement(outcomes.flat(), seed).agreedLessRuled;
      expect(high!).toBeGreaterThan(low!);
      return low! > 0 || high! < 0;
    });
    // 5% and two standard errors of the simulation.
    expect(found.filter(Boolean).length / found.length).toBeLessThan(0.076);
  });
});

describe("the ceiling, on a release that lacks some of the project's pairs", () => {
  const none = agreementReport([], []);
  const agreement = { ...none, step: { ...none.step, exact: proportion(2, 5) } };
  const entries = [reviewed('a', 'agreed', 3), reviewed('b', 'agreed', 2)];
  entries[1]!.placement.split = 'test';

  it.each(['awaitingAdjudication', 'awaitingReview'])('counts the runs %s', async (reason) => {
    const input = releaseInput(entries, { agreement });
    input.facts.leftOut = { ...input.facts.leftOut, [reason]: 3 };
    const { folder } = await writtenRelease(input);
    for (const split of ['all', 'test'] as const) {
      const { humanAgreement, methods, notes } = await scoreRelease(folder, { split });
      expect(humanAgreement.exact).toEqual(agreement.step.exact);
      expect(notes.join()).toContain("the project's figure");
      for (const slices of [humanAgreement.byBenchmark, methods['last-step']!.byAnnotator]) {
        expect(slices[0]?.exact).toMatchObject({
          value: null,
          reason: expect.stringMatching(/unsettled/),
        });
      }
    }
  });

  it("comes from an early release's datasheet, unless that was edited", async () => {
    const folder = await scratchFolder();
    await cp(path.resolve('test/released/v1/release'), folder, { recursive: true });
    expect((await scoreRelease(folder)).humanAgreement).toMatchObject({
      exact: { value: 23 / 26, low: 0.769, high: 1, n: 26 },
      within1: { value: 24 / 26 },
      sameTurn: { value: null, reason: expect.stringMatching(/does not record/) },
    });
    await appendFile(path.join(folder, 'README.md'), 'Edited.');
    const { humanAgreement, notes } = await scoreRelease(folder);
    expect(humanAgreement.exact.value).toBeNull();
    expect(notes.join()).toContain('Agreement between annotators is not given');
  });
});
