import { describe, expect, it } from 'vitest';
import type { Step } from '@/lib/core/trace/step';
import { hasRealData, realData } from '@/test/support/real-data';
import { loadRuns } from '.';

const load = (...paths: string[]) => loadRuns(paths.map((path) => realData(path)));
const calls = (steps: Step[]) =>
  steps.flatMap(({ parts }) => parts).filter(({ type }) => type === 'tool_call').length;

describe.skipIf(!hasRealData)('public harness logs', { timeout: 60_000 }, () => {
  it.each([
    [
      ['tau2-bench/gpt-4.1_airline_default_gpt-4.1_1trials.json'],
      { runs: 20, succeeded: 10, calls: 148 },
    ],
    [['openai-responses/resources_servers/ns_tools'], { runs: 5, calls: 21 }],
    [['atif/phoenix/harbor_terminus2_timeout.json'], { runs: 1, steps: 4, calls: 3 }],
    [['swe-agent/swe-smith'], { runs: 3, succeeded: 2, calls: 76 }],
    [
      ['mini-swe-agent/output/deepseek_bench_dev', 'mini-swe-agent/logs'],
      { runs: 3, succeeded: 1, calls: 248 },
    ],
    [['inspect/inspect-ai/log/test_eval_log/log_streaming.eval'], { runs: 4, succeeded: 3 }],
    [['inspect/inspect-ai/_helpers/fixtures/postfix/retry-2-then-success.eval'], { runs: 1 }],
    [
      ['claude-code/viewer/sample-project/fe5e1c67-53e7-4862-81ae-d0e013e3270b.jsonl'],
      { runs: 1, calls: 167, nestedCalls: 156 },
    ],
    [['codex/sessions/2026/04/23/rollout-editing.jsonl'], { runs: 1, calls: 8 }],
  ])('%s gives %j', async (paths, counts) => {
    const { runs, rejected } = await load(...paths);
    const steps = runs.flatMap((run) => run.steps);
    expect(rejected).toEqual([]);
    expect({
      runs: runs.length,
      succeeded: runs.filter(({ outcome }) => outcome === 'succeeded').length,
      steps: steps.length,
      calls: calls(steps),
      nestedCalls: calls(steps.filter(({ parent }) => parent)),
    }).toMatchObject(counts);
  });

  it.each([
    ['atif', 11, ['config.json', 'exception.txt']],
    ['swe-agent', 8, []],
    ['mini-swe-agent', 9, ['preds.json']],
    ['inspect', 10, []],
    ['tau2-bench', 21, []],
    ['openai-responses', 18, []],
    ['claude-code', 5, []],
    ['codex', 3, []],
  ])('every file under %s is read, as %i runs, but for %j', async (format, count, unrelated) => {
    const { runs, rejected, skipped } = await load(format);
    expect(rejected).toEqual([]);
    expect([...new Set(skipped.map(({ file }) => file.split('/').at(-1)))]).toEqual(unrelated);
    expect(runs.map(({ source }) => source.format)).toEqual(Array(count).fill(format));
    expect(runs.filter(({ task }) => !task)).toEqual([]);
  });
});
