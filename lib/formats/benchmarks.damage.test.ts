import fc from 'fast-check';
import { expect, it } from 'vitest';
import { runSchema } from '@/lib/core/trace/run';
import * as benchmarks from '@/test/fixtures/formats/benchmarks';
import * as spans from '@/test/fixtures/formats/spans';
import { loadFiles } from '@/test/support/load-files';

const SAMPLES: [string, Record<string, unknown>][] = [
  ['TRAIL', { 'trace.json': benchmarks.trailTrace, 'trace-a.json': benchmarks.trailLabel }],
  [
    'TheAgentCompany',
    { 'traj_a.json': benchmarks.companyEvents, 'eval_a.json': benchmarks.companyResult(1) },
  ],
  ['OpenHands', { 'output.json': benchmarks.openHandsOutput, 'events.json': benchmarks.sdkEvents }],
  ['OSWorld', { 'traj.jsonl': benchmarks.osWorldLines }],
  [
    'AgentErrorBench',
    { 'river.json': benchmarks.errorBenchRun, 'labels.json': [benchmarks.errorBenchLabel(1)] },
  ],
  ['TrajDebug', { 'run.json': benchmarks.trajDebugRun(1) }],
  ['OpenTelemetry', { 'trace.json': spans.otlpExport(spans.genAiSpans) }],
  ['Langfuse', { 'trace.json': spans.langfuseExport }],
  ['LangSmith', { 'trace.json': spans.langSmithRecords }],
];

const junk = fc.oneof(
  fc.constantFrom(undefined, null, '', '{', '[null]', '\0\ud800', -1, [], {}, [null], [[]]),
  fc.jsonValue({ maxDepth: 2 }),
);

/** The data with its n-th value, in reading order, replaced. */
function damaged(data: unknown, place: number, value: unknown): unknown {
  let total = 0;
  const text = JSON.stringify(data, (_key, item) => (total++, item));
  let seen = 0;
  return JSON.parse(text, (key, item) => (key && seen++ === place % total ? value : item));
}

it.each(SAMPLES)(
  'damaged %s gives valid runs or a message that names the cause',
  async (_name, files) => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(fc.nat(), junk), { minLength: 1, maxLength: 3 }),
        async (changes) => {
          const broken = Object.entries(files).map(([path, data]) => [
            path,
            changes.reduce((held, [place, value]) => damaged(held, place, value), data),
          ]);
          const { runs, rejected, warnings, skipped } = await loadFiles(Object.fromEntries(broken));
          for (const run of runs) runSchema.parse(run);
          expect(runs.length + rejected.length + warnings.length + skipped.length).toBeGreaterThan(
            0,
          );
          for (const { message } of rejected) {
            expect(message).not.toMatch(
              /Cannot (read|destructure|convert|use)|is not (a function|iterable)|call stack/,
            );
          }
        },
      ),
      { seed: 4, numRuns: 120 },
    );
  },
);
