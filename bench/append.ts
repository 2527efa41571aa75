import type { SentStep } from '@/lib/core/api/live';
import { firstLead } from '@/test/support/api-client';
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

/** One append over HTTP, to runs of 100 steps and of 2,000. The two lengths take turns. */
export default function append(): Promise<object> {
  return withServer(async (server) => {
    const lead = await firstLead(server);
    const { slug: project } = await lead.call('POST /projects', { name: 'Appends' });
    const { token } = await lead.call('POST /projects/{project}/tokens', {
      project,
      name: 'bench',
    });
    async function send(path: string, input: object): Promise<void> {
      const reply = await fetch(`${server.url}/api/v1/projects/${project}/live-runs${path}`, {
        method: 'POST',
        headers: { authorization: `Bearer ${token}` },
        body: JSON.stringify(input),
      });
      const text = await reply.text();
      if (!reply.ok) throw new Error(text);
    }

    const short = { length: 100, times: new Array<number>() };
    const long = { length: 2000, times: new Array<number>() };
    // The first pair of runs warms the server up.
    for (let run = 0; run <= RUNS; run++) {
      for (const { length } of [short, long]) {
        await send('', { id: `${run}-${length}` });
        const steps = Array.from({ length }, (_, at) => stepAt(at + 1));
        await send(`/${run}-${length}/steps`, { steps });
      }
      for (let round = 1; round <= ROUNDS; round++) {
        for (const { length, times } of round % 2 ? [short, long] : [long, short]) {
          const steps = [stepAt(length + round)];
          const time = await milliseconds(() => send(`/${run}-${length}/steps`, { steps }));
          if (run) times.push(time);
        }
      }
    }
    const figures = (times: number[]): object => ({
      medianMs: median(times),
      p95Ms: percentile(times, 0.95),
    });
    return {
      appendsAtEachLength: RUNS * ROUNDS,
      at100Steps: figures(short.times),
      at2000Steps: figures(long.times),
      ratio: median(long.times) / median(short.times),
    };
  });
}
