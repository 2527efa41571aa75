import { Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { runSchema } from '@/lib/core/trace/run';
import { storableText } from '@/lib/core/trace/text';
import { agentRxLabel, chatRun, tauRun, whoAndWhenRun } from '@/test/support/chat-runs';
import { jsonLines, loadFiles } from '@/test/support/load-files';
import { splitItems } from '../files/records';

const SEEDED = { seed: 2026, numRuns: 100 };

const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string(),
  fc.constantFrom('\0', '\ud800', '\r\n', '{"b": 1, "a": 2}'),
);
const message = fc.record(
  {
    role: fc.constantFrom('system', 'user', 'assistant', 'tool'),
    name: text,
    content: fc.option(text),
    tool_call_id: text,
    tool_calls: fc.array(
      fc.record({ id: text, function: fc.record({ name: text, arguments: text }) }),
      { maxLength: 2 },
    ),
  },
  { requiredKeys: ['role', 'content'] },
);
const messages = fc.array(message, { minLength: 1, maxLength: 6 });

const SAMPLES = [
  JSON.stringify(whoAndWhenRun(), null, 1),
  jsonLines([tauRun(1), chatRun('a')]),
  JSON.stringify([agentRxLabel(1, 3)]),
  'run,annotator,step,class\r\n1,annotator-1,3,"Planning"\r\n',
];

async function expectSound(content: unknown) {
  const { runs, rejected } = await loadFiles(
    { 'damaged.json': content, 'good.json': chatRun('good') },
    { stepBase: 1 },
  );
  expect(runs.map((run) => run.sourceId)).toContain('good');
  for (const run of runs) expect(runSchema.parse(run)).toEqual(run);
  for (const { message } of rejected)
    expect(message).not.toMatch(/Cannot read|is not (a function|iterable)/);
}

describe('for any input', () => {
  it("Faultline's own format gives back the runs that were written", () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.record({ messages, trial: fc.nat(1), task_id: text }), {
          minLength: 1,
          maxLength: 3,
        }),
        async (given) => {
          const twins = given.map((record) => ({ ...record, trial: 9 }));
          const { runs } = await loadFiles({ 'a.jsonl': jsonLines([...given, ...twins]) });
          expect(await loadFiles({ 'b.jsonl': jsonLines(runs) })).toMatchObject({
            runs,
            rejected: [],
          });
        },
      ),
      SEEDED,
    ));

  it('every message becomes one step that holds its text', () =>
    fc.assert(
      fc.asyncProperty(messages, async (given) => {
        const { runs } = await loadFiles({ 'a.json': given });
        const texts = runs[0]!.steps.map(({ parts }) =>
          parts.map((part) => ('text' in part ? part.text : '')).join(''),
        );
        expect(texts).toEqual(given.map(({ content }) => storableText(content ?? '')));
      }),
      SEEDED,
    ));

  it('a list splits into its items wherever its chunks end', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.jsonValue(), { minLength: 1 }),
        fc.integer({ min: 1, max: 9 }),
        async (list, size) => {
          const text = JSON.stringify(list);
          const chunks = Array.from({ length: Math.ceil(text.length / size) }, (_, i) =>
            text.slice(i * size, (i + 1) * size),
          );
          const items = await Readable.from(splitItems(Readable.from(chunks))).toArray();
          expect(items.map(String)).toEqual(list.map((item) => JSON.stringify(item)));
        },
      ),
      SEEDED,
    ));

  it('damaged bytes never stop the other files', () =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...SAMPLES),
        fc.nat(),
        fc.nat(30),
        fc.uint8Array({ maxLength: 4 }),
        async (sample, seed, cut, noise) => {
          const [bytes, at] = [Buffer.from(sample), seed % sample.length];
          await expectSound(
            Buffer.concat([bytes.subarray(0, at), noise, bytes.subarray(at + cut)]),
          );
        },
      ),
      { ...SEEDED, numRuns: 300 },
    ));

  it('a field of the wrong type never stops the other files', () =>
    fc.assert(
      fc.asyncProperty(
        fc.constantFrom<object>(whoAndWhenRun(), tauRun(1), agentRxLabel('good', 3)),
        fc.nat(40),
        fc.jsonValue({ maxDepth: 2 }),
        async (record, place, value) => {
          let seen = 0;
          await expectSound(
            JSON.stringify(record, (_key, item: unknown) => (seen++ === place ? value : item)),
          );
        },
      ),
      { ...SEEDED, numRuns: 300 },
    ));
});
