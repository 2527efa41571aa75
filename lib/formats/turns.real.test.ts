import { describe, expect, it } from 'vitest';
import { turnOf, turnStarts } from '@/lib/core/reading/turns';
import { hasRealData, realData } from '@/test/support/real-data';
import { loadRuns } from '.';

const load = async (...paths: string[]) =>
  (await loadRuns(paths.map((path) => realData(path)))).runs;

describe.skipIf(!hasRealData)('turns in the public benchmarks', () => {
  // The figures come from grouping each stretch of Orchestrator steps with the reply after it.
  it('Hand-Crafted has 745 turns, and 21 of its 44 pairs of labels share one', async () => {
    const runs = await load(
      'who-and-when/Hand-Crafted',
      'agentrx/magentic_dataset',
      'agentrx/ground_truth/magentic_one_ground_truth.json',
    );
    expect(runs.flatMap(({ steps }) => steps)).toHaveLength(2993);
    expect(runs.flatMap(({ steps }) => turnStarts(steps))).toHaveLength(745);
    const pairs = runs
      .filter(({ labels }) => labels.length === 2)
      .map(({ steps, labels }) =>
        labels.map((label) => turnOf(turnStarts(steps), label.steps[0]!)),
      );
    expect(pairs).toHaveLength(44);
    expect(pairs.filter(([one, other]) => one === other)).toHaveLength(21);
  });

  it.each(['tau-bench', 'swe-agent', 'mini-swe-agent', 'osworld'])(
    'in %s each message of the agent starts a turn',
    async (folder) => {
      const runs = await load(folder);
      expect(runs.length).toBeGreaterThan(0);
      for (const { steps } of runs) {
        const expected = steps.filter(({ role, number }) => role === 'agent' || number === 1);
        expect(turnStarts(steps)).toEqual(expected.map(({ number }) => number));
      }
    },
  );
});
