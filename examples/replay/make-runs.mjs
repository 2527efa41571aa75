// Writes failed runs with one fault each, and a simple method's answers on them.
// The faults and the labels are planted by this script. No person made any of them.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { LOOK_ALIKE, openWarehouse, orderOf, seededRandom } from './warehouse.mjs';

/** The labels of each run: at the fault, at a harmless step before it, or at the symptom. */
const LABELS = [
  ...Array(8).fill(['true']),
  ...Array(2).fill(['early']),
  ...Array(2).fill(['late']),
  ['true', 'early'],
  ['late', 'true'],
];

const random = seededRandom(1);
const below = (limit) => Math.floor(random() * limit);
/** The task is step 1, and each call is followed by its result. */
const stepOf = (call) => 2 + 2 * call;

function stepsOf(task, calls) {
  const warehouse = openWarehouse(task);
  const pairs = calls.flatMap(([name, args]) => {
    const text = warehouse.call(name, args);
    const call = { type: 'tool_call', name, arguments: JSON.stringify(args) };
    const result = { type: 'tool_result', name, text, isError: text.startsWith('Error') };
    return [
      { actor: 'packer', role: 'agent', parts: [call] },
      { actor: 'warehouse', role: 'tool', parts: [result] },
    ];
  });
  return [{ actor: 'user', role: 'user', parts: [{ type: 'text', text: task }] }, ...pairs];
}

function labelOf(kind, order, fault) {
  const [call, args] = {
    true: [fault, order[fault]],
    early: [fault - 1, { ...order[fault - 1], wrap: true }],
    late: [order.length, { express: true }],
  }[kind];
  const step = stepOf(call);
  return {
    origin: 'synthetic',
    source: `Planted (${kind})`,
    verdict: 'decisive',
    steps: [step],
    // A search tries only the steps that someone puts forward.
    alternatives: [stepOf(kind === 'true' ? fault - 1 : fault)],
    correction: { step, part: 0, text: JSON.stringify(args) },
  };
}

function makeRun(kinds, index) {
  const items = Object.keys(LOOK_ALIKE).slice(0, 4 + below(3));
  const task = `Pack and ship order ${index + 1}: ${items.map((item) => `${1 + below(4)} x ${item}`).join(', ')}.`;
  const order = orderOf(task);
  const fault = 1 + below(order.length - 1);
  const { item, count } = order[fault];
  const wrong = index % 4 === 3 ? { item, count: count + 1 } : { item: LOOK_ALIKE[item], count };
  const picks = order.with(fault, wrong).map((line) => ['pick', line]);
  return {
    sourceId: `order-${index + 1}-${kinds.join('-')}`,
    task,
    outcome: 'failed',
    source: { name: 'Warehouse example', mayReshare: true, mayTrain: true },
    metadata: { plantedStep: stepOf(fault) },
    steps: stepsOf(task, [...picks, ['ship', {}]]),
    labels: kinds.map((kind) => ({
      ...labelOf(kind, order, fault),
      kind: kinds.length > 1 ? 'review' : 'final',
    })),
  };
}

/** A method that compares the items picked with the order. It misses a wrong count, and abstains. */
function checkItems({ sourceId, task, steps }) {
  const order = orderOf(task);
  const picked = (line) => JSON.parse(steps[stepOf(line) - 1].parts[0].arguments).item;
  const line = order.findIndex(({ item }, at) => picked(at) !== item);
  if (line < 0) return { run: sourceId, step: null };
  const feedback = `The order asks for ${order[line].item}, not ${picked(line)}.`;
  return { run: sourceId, step: stepOf(line), feedback };
}

const folder = process.argv[2] ?? 'warehouse';
const write = (name, rows) =>
  writeFileSync(path.join(folder, name), rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
const runs = LABELS.map(makeRun);
mkdirSync(folder, { recursive: true });
write('runs.jsonl', runs);
// A release leaves out the disputed runs, which have two labels.
write('checker.jsonl', runs.filter(({ labels }) => labels.length === 1).map(checkItems));
console.log(`Wrote ${runs.length} runs with planted faults and labels to ${folder}.`);
