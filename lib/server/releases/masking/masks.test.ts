import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NO_REDACTION } from '@/lib/core/release/scan';
import { loadRuns } from '@/lib/formats';
import { decodedRelease } from '@/test/support/decoded-release';
import {
  refundSteps,
  releaseEntry,
  releaseInput,
  scratchFolder,
  writtenRelease,
} from '@/test/support/release-input';
import { detect } from './detect';
import { createMasker } from './masker';
import { withholdTrace } from './withhold';

const NAME = 'José Núñez';
const hex = (unit: string) => unit.charCodeAt(0).toString(16).padStart(4, '0');
const ENCODERS: Record<string, (text: string) => string> = {
  json: (text) => JSON.stringify(text).slice(1, -1),
  ascii: (text) => ENCODERS.json!(text).replace(/[^ -~]/g, (unit) => `\\u${hex(unit)}`),
  url: encodeURIComponent,
  form: (text) => new URLSearchParams({ q: text }).toString().slice(2),
  html: (text) => text.replace(/[^\w ]/gu, (character) => `&#${character.codePointAt(0)};`),
};
const blocks = (text: string) => '█'.repeat([...text].length);

describe('a masked value', () => {
  it.each([
    'JOSÉ NÚÑEZ',
    NAME.normalize('NFD'),
    'Jose Nunez',
    'Ｊｏｓé\u00a0Nú\u200bñez',
    'José\n  Núñez',
    String.raw`Jos\u00E9 N\u00fa\u00f1ez`,
    String.raw`Jos\\\\u00e9\\nN\\\\u00fa\\\\u00f1ez`,
    String.raw`Jos\xc3\xa9 N\xfa\U000000f1ez`,
    'Jos%C3%A9+N%c3%ba%25C3%25B1ez',
    'Jos&eacute;&nbsp;N&#250;&amp;#xF1;ez',
  ])('is found as %s', (spelling) => {
    expect(createMasker([NAME])(`😀 \\n (${spelling}) %41`)).toBe(
      `😀 \\n (${blocks(spelling)}) %41`,
    );
  });

  it('takes the accent of its last letter with it, and matches across ß and ς', () => {
    expect(createMasker(['José'])('Jose\u0301.')).toBe('█████.');
    expect(createMasker(['Straße', 'οδός'])('STRASSE ΟΔΌΣ')).toBe('███████ ████');
  });

  it('is found under any layers of encoding, and nothing beside it is touched', () => {
    const unit = fc.constantFrom(...'aZ7é"/<@ñ語😀=');
    const word = fc.string({ unit, minLength: 3, maxLength: 6 });
    const layers = fc.array(fc.constantFrom(...Object.values(ENCODERS)), { maxLength: 3 });
    fc.assert(
      fc.property(word, word, layers, (first, second, encoders) => {
        const value = `${first} ${second}`;
        // A plus sign stands for a space, so only the innermost layer may be a form's.
        fc.pre(encoders.lastIndexOf(ENCODERS.form!) < 1);
        const spelling = encoders.reduce((text, encode) => encode(text), value);
        expect(createMasker([value])(`[${spelling}]`)).toBe(`[${blocks(spelling)}]`);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it('is listed by the scan when it stands only in an encoded form', () => {
    expect(detect('GET /find?email=carla.diaz%40acme.example&page=2')).toEqual([
      { kind: 'email', value: 'carla.diaz@acme.example' },
    ]);
  });

  it('is in no file of a release, with Parquet and archives decoded', async () => {
    const everyWay = Object.values(ENCODERS).map((encode) => encode(NAME.toUpperCase()));
    const text = everyWay.join(' | ');
    const classes = [{ id: 'josé_núñez', name: NAME, description: text }];
    const entry = releaseEntry('a', {
      run: {
        task: text,
        sourceId: NAME,
        reference: text,
        steps: refundSteps(text),
        metadata: { [NAME]: 1, [NAME.toLowerCase()]: 2, phone: 5550142 },
      },
      label: {
        shouldHave: text,
        taxonomy: 'own',
        failureClass: 'josé_núñez',
        findings: [{ step: 1, category: 'josé_núñez', evidence: [{ quote: text }] }],
        correction: { step: 2, part: 0, text },
      },
    });
    const taxonomies = [{ id: 'own', name: 'Own', classes }];
    const input = releaseInput([entry], { notes: text, taxonomies });
    const open = await decodedRelease((await writtenRelease(input)).folder);
    expect(open(NAME)).toEqual(
      expect.arrayContaining(['data/train.parquet', 'exports/trail.tar', 'exports/replay.jsonl']),
    );

    const redaction = { ...NO_REDACTION, texts: [NAME, '5550142'] };
    const release = await writtenRelease(input, redaction);
    const holding = await decodedRelease(release.folder);
    expect(['josé', 'núñez', '5550142'].flatMap(holding)).toEqual([]);
    const [run] = await release.lines('runs.jsonl');
    expect(Object.values(run.metadata)).toEqual([1, 2, '███████']);
    expect(await release.text('taxonomies.json')).toContain(`"${run.labels[0].failureClass}"`);
    expect((await writtenRelease(input, redaction)).manifest).toEqual(release.manifest);
  });

  it('stays masked once nothing around it shows it to be a secret', async () => {
    const saying = (text: string) =>
      releaseInput([releaseEntry('a', { run: { steps: refundSteps(text) } })]);
    const { masks } = await writtenRelease(saying('password="hunter-42-x"'), {
      ...NO_REDACTION,
      kinds: ['password'],
    });
    const next = await writtenRelease({ ...saying('Try hunter-42-x.'), masks });
    expect(await next.holding('hunter')).toEqual([]);
  });
});

it('keeps runs apart that differ only in masked text, however often they are read', async () => {
  const entries = ['ann', 'bob', 'cat'].map((name, index) => ({
    ...releaseEntry(name, {
      run: { steps: refundSteps(`I am ${name}@example.org`) },
      label: { steps: [index + 1], correction: undefined },
    }),
    placement: { taskId: 'one', split: 'test' as const },
  }));
  const { folder } = await writtenRelease(releaseInput(entries), {
    ...NO_REDACTION,
    kinds: ['email'],
  });
  const { runs, rejected } = await loadRuns([folder]);
  expect(rejected).toEqual([]);
  expect(runs.map(({ labels }) => labels.map(({ steps }) => steps))).toEqual([[[1]], [[2]], [[3]]]);

  const converted = path.join(await scratchFolder(), 'converted.json');
  await writeFile(converted, JSON.stringify(runs.toReversed()));
  const again = await loadRuns([converted, folder]);
  expect(again.runs.map(({ id }) => id)).toEqual(runs.map(({ id }) => id).toReversed());
});

describe('a label on a withheld trace', () => {
  const released = (shouldHave: string, reference = 'Lake Vättern, 42') => {
    const steps = refundSteps('Refund order W-88213 to the blue card, within 3 days.');
    const run = { steps, reference, finalAnswer: 'mango' };
    return withholdTrace(releaseEntry('a', { run, label: { shouldHave } })).final?.shouldHave;
  };

  it.each([
    ['The answer is lake vattern 42, not mango.', 'The answer is […], not […].'],
    ['It should say Vättern, or 42.', 'It should say […], or […].'],
    ['It ignored "blue card" and `refund`.', 'It ignored "[…]" and `[…]`.'],
    ["It didn't see 'the blue card', so it's wrong.", "It didn't see '[…]', so it's wrong."],
    ['Look up W-88213 first.', 'Look up […] first.'],
  ])('keeps no quotation in: %s', (written, kept) => {
    expect(released(written)).toBe(kept);
  });

  it('keeps its own words and its step numbers', () => {
    const own = 'Step 3 is "too hasty": the card was never checked.';
    expect(released(own, '3')).toBe(own);
  });
});
