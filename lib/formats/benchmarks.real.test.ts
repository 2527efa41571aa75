import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import type { Run } from '@/lib/core/trace/run';
import { stepText } from '@/lib/core/trace/text';
import { hasRealData, realData } from '@/test/support/real-data';
import { loadRuns } from '.';

const load = (...paths: string[]) => loadRuns(paths.map((path) => realData(path)));
const count = (runs: Run[], type: string) =>
  runs
    .flatMap((run) => run.steps.flatMap((step) => step.parts))
    .filter((part) => part.type === type).length;

describe.skipIf(!hasRealData)('the public benchmarks', () => {
  it('TRAIL has 12 runs, and 61 of its 62 errors point at a step', async () => {
    const { runs, rejected, warnings } = await load('trail');
    expect(rejected).toEqual([]);
    expect(runs.map((run) => [run.outcome, run.labels[0]?.verdict])).toEqual(
      Array(12).fill(['unknown', null]),
    );
    const findings = runs.flatMap((run) => run.labels.flatMap((label) => label.findings));
    expect(findings).toHaveLength(61);
    expect(findings.filter((finding) => finding.category === finding.sourceCategory)).toEqual([]);
    expect(warnings).toMatchObject([{ file: expect.stringContaining('e7bdf7bb') }]);
    expect(runs.filter((run) => run.reference)).toHaveLength(11);
    expect(JSON.stringify(runs)).not.toMatch(/true_answer|Annotator Metadata|FAIL_TO_PASS/);
  });

  it("TRAIL's longest run keeps every line that a model call was sent", async () => {
    const path = 'trail/data/GAIA/b69bcf49516121f03e5809cbd776c21f.json';
    const shown = (await load(path)).runs[0]!.steps.map(stepText).join('\n');
    const sent = new Set<string>();
    const source = readFileSync(realData(path), 'utf8');
    JSON.parse(source, (key, value) => {
      if (/^llm\.(in|out)put_messages.*content$/.test(key) && !value.startsWith('Calling tools:')) {
        for (const line of value.replace(/^Call id: .*\n.*\n|<end_code>$/g, '').split('\n'))
          sent.add(line.trim());
      }
      return value;
    });
    expect(sent.size).toBeGreaterThan(500);
    expect([...sent].filter((line) => !shown.includes(line))).toEqual([]);
    expect(shown.length).toBeLessThan(source.length / 10);
  });

  it('TheAgentCompany has 5 runs, one with its result and one with 19 screenshots', async () => {
    const { runs, rejected } = await load('theagentcompany');
    expect(rejected).toEqual([]);
    expect(runs).toHaveLength(5);
    expect(runs.filter((run) => run.outcome !== 'unknown')).toMatchObject([
      { sourceId: 'ds-janusgraph-exercise', outcome: 'failed' },
    ]);
    expect(count(runs, 'image')).toBe(19);
    expect(runs.find((run) => run.sourceId === 'pm-send-hello-message')?.task).toMatch(
      /^Find the #general/,
    );
  });

  it("OpenHands' output has 5 runs, 3 of which succeeded, and its other shapes one each", async () => {
    const { runs } = await load('openhands/output.jsonl');
    expect(
      runs
        .map((run) => run.outcome)
        .sort()
        .join(),
    ).toBe('failed,failed,succeeded,succeeded,succeeded');
    expect(JSON.stringify(runs.map((run) => run.metadata))).not.toContain('api_key');
    const others = await load('openhands/demo1.json', 'openhands/sdk-events.jsonl');
    expect(others.runs.map((run) => run.steps.length)).toEqual([10, 5]);
  });

  it('OSWorld has 2 runs and 16 images', async () => {
    const { runs } = await load('osworld');
    expect(runs.map((run) => [run.steps.length, run.outcome])).toEqual([
      [15, 'failed'],
      [1, 'unknown'],
    ]);
    expect(
      runs.flatMap((run) => run.steps).filter((step) => 'digest' in step.parts.at(-1)!),
    ).toHaveLength(16);
    expect(runs[0]?.task).toMatch(/^Create a pivot table/);
  });

  it('AgentErrorBench has 4 runs and one label past the end; TrajDebug repeats one run', async () => {
    const { runs, rejected } = await load('agenterrorbench', 'trajdebug');
    expect(runs.map((run) => run.labels.flatMap((label) => label.steps))).toEqual([
      [],
      [2],
      [2],
      [2],
    ]);
    expect(rejected).toMatchObject([{ message: expect.stringContaining('GPT-4o_003') }]);
  });
});

describe.skipIf(!hasRealData)('real span exports', () => {
  it.each([
    ['otel/strands/pydantic_ai_live_spans.json', 1, 1],
    ['otel/strands/adk_live_spans.json', 1, 1],
    ['otel/strands/openai_agents_genai_live_spans.json', 1, 5],
    ['otel/strands/openai_agents_openinference_live_spans.json', 1, 4],
    ['otel/agentevals', 1, 1],
    ['otel/agent-prism', 2, 3],
    ['langsmith', 5, 15],
  ])('%s has %i runs and %i calls', async (path, runCount, calls) => {
    const { runs, rejected } = await load(path);
    expect(rejected).toEqual([]);
    expect([runs.length, count(runs, 'tool_call')]).toEqual([runCount, calls]);
  });

  it('each LangSmith run has 3 results', async () => {
    const { runs } = await load('langsmith');
    expect(runs.map((run) => count([run], 'tool_result'))).toEqual([3, 3, 3, 3, 3]);
  });

  it('Langfuse has 9 runs, each with a task and no outcome', async () => {
    const { runs } = await load('langfuse');
    expect(runs.map((run) => [run.task !== '', run.outcome])).toEqual(
      Array(9).fill([true, 'unknown']),
    );
  });
});
