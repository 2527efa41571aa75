import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { seededRandom } from '@/lib/core/random';
import type { Run } from '@/lib/core/trace/run';
import type { Part } from '@/lib/core/trace/step';
import { LIMITS } from '@/lib/formats/limits';
import { jsonLineChunks } from '@/lib/formats/release/json-text';
import { runLimits } from '@/lib/formats/run-size';

/** About what a step takes as JSON besides its text. */
const STEP_BYTES = 220;

/** Made-up words. One curly quote in a text makes JavaScript hold all of it at two bytes a character. */
function writer(letters: string, between = ' '): (bytes: number) => string {
  const random = seededRandom(letters);
  const letter = () => letters.charAt(Math.floor(random() * letters.length));
  const words = Array.from({ length: 4000 }, () =>
    Array.from({ length: 2 + random() * 8 }, letter).join(''),
  );
  const word = () => words[Math.floor(random() ** 3 * words.length)];
  const source = Array.from({ length: 160_000 }, word).join(between);
  const bytesEach = Buffer.byteLength(JSON.stringify(source)) / source.length;
  return (bytes) => {
    const [start, length] = [Math.floor(random() * source.length), Math.floor(bytes / bytesEach)];
    const enough = source.repeat(Math.ceil((start + length) / source.length));
    return `’${enough.slice(start, start + length)}`;
  };
}

const LATIN = 'abcdefghijklmnopqrstuvwxyz';

/** A call and its result in turn, which fill `share` of a run. */
function exchanges(count: number, write: (bytes: number) => string, share: number): Part[][] {
  const bytes = (runLimits().steps * share) / count - STEP_BYTES;
  return Array.from({ length: count }, (_, index) => {
    const callId = `call_${index >> 1}`;
    return index % 2
      ? [{ type: 'tool_result', callId, text: write(bytes) }]
      : [{ type: 'tool_call', callId, name: 'search', arguments: `{"query":"${write(bytes)}"}` }];
  });
}

type Shape = (share: number) => { steps: Part[][]; facts?: Partial<Run> };

/** Each reaches the limits in another way. The last two steps of a run are added to these. */
export const SHAPES: Record<string, Shape> = {
  steps: (share) => ({ steps: exchanges(LIMITS.stepsInRun - 2, writer(LATIN), share) }),
  /** The largest steps, full of escapes and accents, which a mask has to see through. */
  text: (share) => ({ steps: exchanges(8, writer(`${LATIN}é`, '\\n'), share) }),
  /** The most parts, and all that a run may have besides its steps. */
  parts(share) {
    const write = writer(LATIN);
    const parts = () =>
      Array.from({ length: 1000 }, (): Part => ({ type: 'text', text: write(150) }));
    const each = (runLimits().facts * share) / 5;
    return {
      steps: Array.from({ length: (runLimits().steps * share) / 200_000 }, parts),
      facts: {
        task: write(each),
        reference: write(each),
        tools: [{ name: 'search', description: write(each) }],
        grading: [{ name: 'Answer', passed: false, steps: [], actual: write(each) }],
        metadata: { rows: Array.from({ length: each / 20 }, (_, row) => ({ row })) },
      },
    };
  },
};

/** Writes a run of each shape, with a correction of its last step so that every export holds it whole. */
export async function writeLargestRuns(
  file: string,
  shapes: string[],
  share: number,
): Promise<void> {
  function* lines(): Generator<string> {
    for (const name of shapes) {
      const shape = SHAPES[name];
      if (!shape) throw new Error(`The shapes are ${Object.keys(SHAPES).join(', ')}.`);
      const { steps, facts } = shape(share);
      const ending = ['Write to ana@example.com.', 'It is done.'].map((text): Part[] => [
        { type: 'text', text },
      ]);
      const step = steps.length + ending.length;
      const answer = { verdict: 'decisive', steps: [step], findings: [] };
      const correction = { step, part: 0, text: 'It failed.' };
      yield* jsonLineChunks({
        ...{ id: name, sourceId: name, task: `Task ${name}`, outcome: 'failed', ...facts },
        source: { name: 'Largest runs' },
        steps: [...steps, ...ending].map((parts, index) => {
          const role = parts[0]?.type === 'tool_result' ? 'tool' : 'agent';
          return {
            number: index + 1,
            sourceRef: `${index}`,
            actor: role,
            role,
            error: false,
            parts,
          };
        }),
        labels: [{ ...answer, correction, origin: 'synthetic', source: 'Bench', kind: 'final' }],
      });
    }
  }
  await pipeline(lines, createWriteStream(file));
}
