import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as benchmarks from '../../fixtures/formats/benchmarks';
import * as spans from '../../fixtures/formats/spans';
import { inspectHeader, inspectSample, SAMPLES } from '../../fixtures/harnesses/samples';
import { zstdZip } from '../../fixtures/harnesses/zstd-zip';
import {
  agentRxLabel,
  chatMessages,
  chatRun,
  tauRun,
  whoAndWhenRun,
} from '../../support/chat-runs';

export type Files = Record<string, unknown>;

export const jsonLines = (records: unknown[]) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');

export const bytesOf = (content: unknown) =>
  content instanceof Uint8Array
    ? Buffer.from(content)
    : Buffer.from(typeof content === 'string' ? content : JSON.stringify(content));

const PICTURE = Buffer.from(benchmarks.PIXEL, 'base64');
const DESKTOP = 'results/chrome/0f8fad5b-d9cb-469f-a165-70867728950e';

/** A folder for each format, named by its id, and one for each further layout. */
export const FORMAT_FILES: Record<string, Files> = {
  ...SAMPLES,
  agenterrorbench: {
    'river.json': benchmarks.errorBenchRun,
    'labels.json': [benchmarks.errorBenchLabel(2)],
  },
  agentrx: {
    'ferry.json': whoAndWhenRun().history,
    'labels.json': [agentRxLabel('ferry', 3, 'WebSurfer')],
  },
  faultline: {
    'runs.jsonl': jsonLines([
      {
        sourceId: 'kettle',
        task: 'Boil the kettle.',
        outcome: 'failed',
        steps: ['Boil the kettle.', 'It is empty, and switched on.'].map((text, index) => ({
          number: index + 1,
          sourceRef: String(index),
          actor: index ? 'assistant' : 'user',
          role: index ? 'agent' : 'user',
          parts: [{ type: 'text', text }],
        })),
      },
    ]),
  },
  'inspect-archive': {
    'log.eval': zstdZip({ 'header.json': inspectHeader, 'samples/1_epoch_1.json': inspectSample }),
  },
  table: {
    'runs.jsonl': jsonLines([chatRun('tabled')]),
    'labels.csv': 'run,annotator,step (from 1)\ntabled,rater-1,3\n',
  },
  langfuse: { 'trace.json': spans.langfuseExport },
  langsmith: { 'trace.json': spans.langSmithRecords },
  'openai-chat': { 'record.json': chatRun('record'), 'list.json': chatMessages('list') },
  openhands: { 'output.jsonl': jsonLines([benchmarks.openHandsOutput]) },
  'openhands-events': {
    'trajectories/traj_room.json': benchmarks.companyEvents,
    'results/eval_room.json': benchmarks.companyResult(1),
  },
  'openhands-sdk': { 'events.jsonl': jsonLines(benchmarks.sdkEvents) },
  opentelemetry: { 'trace.json': spans.otlpExport(spans.genAiSpans) },
  osworld: {
    [`${DESKTOP}/traj.jsonl`]: jsonLines(benchmarks.osWorldLines),
    [`${DESKTOP}/step_0.png`]: PICTURE,
    [`${DESKTOP}/step_1.png`]: PICTURE,
    [`${DESKTOP}/result.txt`]: '0.0\n',
  },
  'swe-bench-report': {
    'runs.jsonl': jsonLines([chatRun('shop__cart-7')]),
    'report.json': { 'shop__cart-7': { resolved: false, patch_exists: true } },
  },
  'tau-bench': { 'results.json': [tauRun(7)] },
  trail: { 'trace.json': benchmarks.trailTrace, 'labels.json': benchmarks.trailLabel },
  trajdebug: { 'run.json': benchmarks.trajDebugRun(1) },
  'who-and-when': { '1.json': whoAndWhenRun() },
};

export function writeFiles(folder: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, bytesOf(content));
  }
}

/** Text that a release must mask: an address that the scan finds, and a name that a lead lists. */
export const MASKED = { email: 'customer@shop.example', text: 'Harbour Lane' };

export const CONSTRAINTS = `version: 1
constraints:
  - id: look-first
    description: Read an order before refunding it.
    when: { call: refund }
    require:
      calledBefore: { tool: get_order, same: id }
`;

/** In a failed run, the wrong refund is step 2 when the number is even, and otherwise step 4. */
const wrongStep = (number: number) => (number % 2 ? 4 : 2);

export function refundRun(number: number, outcome: 'failed' | 'succeeded') {
  const use = (name: string, content: string) => [
    {
      role: 'assistant',
      content: null,
      tool_calls: [{ id: name, function: { name, arguments: `{"id": ${number}}` } }],
    },
    { role: 'tool', tool_call_id: name, content },
  ];
  const failed = outcome === 'failed';
  const request = `Refund order ${number} (café crème, 茶 🫖).\n\tI am ${MASKED.email}, of ${MASKED.text}.`;
  return {
    id: `order-${number}`,
    task_id: `task-${number < 100 ? number % 30 : number}`,
    model: `model-${number % 3}`,
    outcome,
    messages: [
      { role: 'user', content: request },
      ...(failed && wrongStep(number) === 2 ? [] : use('get_order', 'Paid by card, in C:\\till')),
      ...use('refund', failed ? 'Error: the card was declined' : 'Refunded'),
      { role: 'assistant', content: 'The refund has been processed successfully.' },
    ],
  };
}

export const range = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, index) => from + index);

export function labelTable(numbers: number[], raters: string[]) {
  const rows = numbers.flatMap((n) =>
    raters.map((who) => `order-${n},${who},${wrongStep(n)},Declined\n`),
  );
  return `run,annotator,step (from 1),reason\n${rows.join('')}`;
}

/** Runs for the saved model to answer, since it refuses the tasks that it learnt from. */
export const UNSEEN_FILES: Files = {
  'runs.jsonl': jsonLines(
    range(100, 108).map((n) => refundRun(n, n < 106 ? 'failed' : 'succeeded')),
  ),
  'labels.csv': labelTable(range(100, 106), ['rater-1']),
};
