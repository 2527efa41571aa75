import type { SentStep } from '@/lib/core/api/live';
import { firstLead } from '@/test/support/api-client';
import { toolSpan } from '@/test/support/spans';
import { median, milliseconds, percentile } from './support/timing';
import { withServer } from './support/with-server';

const RUNS = 5;
const ROUNDS = 20;

/** Calls and their results by turns. Each names a new order, and one call in ten fails. */
function stepAt(number: number): SentStep {
  const order = `order_${100_000 + Math.ceil(number / 2)}`;
  if (number % 2) {
    return { number, parts: [{ type: 'tool_call', name: 'get_order', arguments: { order } }] };
  }
  const text = `${order} ${'was packed and sent. '.repeat(40)}`;
  return { number, parts: [{ type: 'tool_result', text, isError: number % 20 === 0 }] };
}

type Figures = { medianMs: number; p95Ms: number };

/** Adds one item at a time to runs of 100 items and of 2,000. The two lengths take turns. */
async function atTwoLengths(
  runs: number,
  add: (id: string, numbers: number[]) => Promise<void>,
): Promise<[Figures, Figures]> {
  const short = { length: 100, times: new Array<number>() };
  const long = { length: 2000, times: new Array<number>() };
  // The first pair of runs warms the server up.
  for (let run = 0; run <= runs; run++) {
    for (const { length } of [short, long]) {
      await add(
        `${run}${length}`,
        Array.from({ length }, (_, at) => at + 1),
      );
    }
    for (let round = 1; round <= ROUNDS; round++) {
      for (const { length, times } of round % 2 ? [short, long] : [long, short]) {
        const time = await milliseconds(() => add(`${run}${length}`, [length + round]));
        if (run) times.push(time);
      }
    }
  }
  const figures = (times: number[]) => ({
    medianMs: median(times),
    p95Ms: percentile(times, 0.95),
  });
  return [figures(short.times), figures(long.times)];
}

/** One appended step, and one batch of a single span, over HTTP. */
export default function append(): Promise<object> {
  return withServer(async (server) => {
    const lead = await firstLead(server);
    const { slug: project } = await lead.call('POST /projects', { name: 'Appends' });
    const { token } = await lead.call('POST /projects/{project}/tokens', {
      project,
      name: 'bench',
    });
    async function send(path: string, input: object): Promise<void> {
      const reply = await fetch(`${server.url}/api/v1/projects/${project}/${path}`, {
        method: 'POST',
        headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
        body: JSON.stringify(input),
      });
      const text = await reply.text();
      if (!reply.ok || text.includes('rejectedSpans')) throw new Error(text);
    }

    const [at100Steps, at2000Steps] = await atTwoLengths(RUNS, async (id, numbers) => {
      if (numbers[0] === 1) await send('live-runs', { id });
      await send(`live-runs/${id}/steps`, { steps: numbers.map(stepAt) });
    });
    const [at100Spans, at2000Spans] = await atTwoLengths(RUNS, (id, numbers) => {
      const spans = numbers.map((number) => toolSpan(id.padStart(32, 'a'), number));
      return send('otlp/v1/traces', { resourceSpans: [{ scopeSpans: [{ spans }] }] });
    });
    return {
      appendsAtEachLength: RUNS * ROUNDS,
      at100Steps,
      at2000Steps,
      ratio: at2000Steps.medianMs / at100Steps.medianMs,
      at100Spans,
      at2000Spans,
      spanRatio: at2000Spans.medianMs / at100Spans.medianMs,
    };
  });
}
