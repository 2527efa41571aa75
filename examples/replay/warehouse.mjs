// A toy environment and a scripted agent. The agent packs an order line by line, then ships it.

/** The chance that the agent gets a line wrong. */
const SLIP = 0.03;
/** The chance that it checks the box before shipping, and so mends an earlier slip: its luck. */
const CHECK = 0.08;

export const LOOK_ALIKE = {
  'red mug': 'red jug',
  'blue pen': 'blue pin',
  'oak tray': 'ash tray',
  'wool hat': 'wool mat',
  'tea tin': 'tea towel',
  'desk lamp': 'desk clamp',
};

export function seededRandom(seed) {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export function orderOf(task) {
  return [...task.matchAll(/(\d+) x ([a-z ]+)/g)].map(([, count, item]) => ({
    item,
    count: Number(count),
  }));
}

/** The environment. `call` changes the box, and gives the tool's result. */
export function openWarehouse(task) {
  const state = { box: [], outcome: undefined, call };
  function call(name, { item, count }) {
    if (name === 'pick') {
      state.box.push({ item, count });
      return `Picked ${count} x ${item}.`;
    }
    if (name === 'check_box') {
      state.box = orderOf(task);
      return 'The box now matches the order.';
    }
    const isRight = JSON.stringify(state.box) === JSON.stringify(orderOf(task));
    state.outcome = isRight ? 'succeeded' : 'failed';
    return isRight ? 'Delivered.' : 'Error: the customer sent the box back.';
  }
  return state;
}

/** The agent's next call. Feedback that names an item keeps it from slipping on that one. */
function decide({ task, feedback }, box, random) {
  const line = orderOf(task)[box.length];
  if (!line) return random() < CHECK ? ['check_box', {}] : ['ship', {}];
  const slips = random() < SLIP && !feedback?.includes(line.item);
  return ['pick', slips ? { ...line, item: LOOK_ALIKE[line.item] } : line];
}

/** Carries a run on from its `steps`, and says how it ended. */
export function carryOn(request) {
  const warehouse = openWarehouse(request.task);
  for (const part of request.steps.flatMap((step) => step.parts)) {
    if (part.type === 'tool_call') warehouse.call(part.name, JSON.parse(part.arguments));
  }
  const random = seededRandom(request.seed);
  while (!warehouse.outcome) warehouse.call(...decide(request, warehouse.box, random));
  return warehouse.outcome;
}
