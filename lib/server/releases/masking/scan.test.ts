import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NO_REDACTION } from '@/lib/core/release/scan';
import {
  refundSteps,
  releaseEntry,
  releaseInput,
  writtenRelease,
} from '@/test/support/release-input';
import { detect } from './detect';
import { createRedactor } from './redact';
import { scanRelease } from './scan';

// Assembled here so that no scanner takes this file for a leak.
const KEY = ['sk', 'made0up1key2for3this4test5'].join('-');
const PEM = ['-----BEGIN RSA', 'PRIVATE KEY-----\nbWFkZSB1cCBmb3IgdGhpcyB0ZXN0IG9ubHk='].join(' ');

describe('the scan', () => {
  it.each([
    [`export OPENAI_API_KEY=${KEY}`, 'token', KEY],
    [JSON.stringify(`key:\n${KEY}`), 'token', KEY],
    [PEM, 'private_key', PEM],
    ['postgres://app:made-up-9@db.example.org/shop', 'password', 'made-up-9'],
    [`token=${'a1'.repeat(150)}`, 'password', 'a1'.repeat(150)],
    ['{"password": "madeupword"}', 'password', 'madeupword'],
    ['{"password": "made&up;9,x", "user": "a"}', 'password', 'made&up;9,x'],
    [JSON.stringify('{"password":"m4(de)&up","a":"b"}'), 'password', 'm4(de)&up'],
    ["login(password='made up pass phrase')", 'password', 'made up pass phrase'],
    ['secret: "made-up-9', 'password', 'made-up-9'],
    ['Authorization: Bearer made0up1bearer2value', 'token', 'made0up1bearer2value'],
    ['Write to customer_4821@example.org.', 'email', 'customer_4821@example.org'],
    [JSON.stringify('To:\nlead@example.org'), 'email', 'lead@example.org'],
  ])('finds one thing in %s', (text, kind, value) => {
    expect(detect(text)).toEqual([{ kind, value }]);
  });

  it.each([
    'api_key = os.environ["KEY"]',
    'token = tokenizer.eos_token',
    'password: ${DB_PASSWORD}',
    'Enter your password: something',
    'print("password: " + typed + " was refused")',
    '{"password": "", "user": "someone"}',
    '{"token": "The next word of the text"}',
    'task-specification-was-ambiguous-here',
    'logo@2x.png and react@19.3.1',
  ])('finds nothing in %s', (text) => {
    expect(detect(text)).toEqual([]);
  });

  it('lists each value once, with its places, and never shows a secret whole', async () => {
    const steps = refundSteps(`${KEY} ${KEY}`);
    const entries = ['a', 'b'].map((name) => releaseEntry(name, { run: { steps } }));
    const hits = (await scanRelease(releaseInput(entries))).hits();
    expect(hits).toMatchObject([
      {
        kind: 'token',
        occurrences: 4,
        runs: 2,
        places: [{ sourceId: 'a', step: 1 }, { sourceId: 'b' }],
      },
    ]);
    expect(JSON.stringify(hits)).not.toContain(KEY.slice(0, 12));
  });
});

describe('redaction', () => {
  it('masks a chosen value in every file, in bare mentions and in half-quotations', async () => {
    const request = '😀 password="hunter-42-x" for customer_4821@example.org';
    const entry = releaseEntry('a', {
      run: { steps: refundSteps(request), metadata: { 'hunter-42-x': ['hunter-42-x'] } },
      label: {
        shouldHave: 'Never print hunter-42-x.',
        findings: [{ step: 1, evidence: [{ quote: '="hunter-4', part: 0, start: 10, end: 20 }] }],
      },
    });
    const input = releaseInput([entry], { notes: 'It was hunter-42-x.' });
    const release = await writtenRelease(input, { ...NO_REDACTION, kinds: ['password'] });
    expect(await release.holding('hunter')).toEqual([]);
    const [run] = await release.lines('runs.jsonl');
    expect(run.redacted).toBe(true);
    expect(run.labels[0].findings[0].evidence[0].quote).toBe(
      [...run.steps[0].parts[0].text].slice(10, 20).join(''),
    );
    expect(release.unredacted).toMatchObject([{ preview: 'customer_4821@example.org' }]);
  });

  it('cuts a quotation at its own offsets when its words occur twice', () => {
    const quotes = [0, 16].map((start) => ({ quote: 'hunter', part: 0, start, end: start + 6 }));
    const { final } = createRedactor([{ kind: 'password', value: 'hunter-42-x' }]).entry(
      releaseEntry('a', {
        run: { steps: refundSteps('hunter password=hunter-42-x') },
        label: { findings: [{ step: 1, evidence: quotes }] },
      }),
    );
    expect(final?.findings[0]?.evidence).toMatchObject([{ quote: 'hunter' }, { quote: '██████' }]);
  });

  it('masks a chosen value in the names of the project and its sources, and in their terms', async () => {
    const source = { name: 'Acme logs', credit: 'Acme, ops@example.org', licence: 'Acme only' };
    const entry = releaseEntry('a', {
      run: { source },
      label: {
        origin: 'imported',
        source: source.name,
        findings: [{ step: 1, credit: `imported:${source.name}` }],
      },
    });
    const input = releaseInput([entry], { project: 'Acme support', sources: [source] });
    const release = await writtenRelease(input, {
      ...NO_REDACTION,
      kinds: ['email'],
      texts: ['Acme'],
    });
    expect(await release.holding('Acme')).toEqual([]);
    expect(await release.holding('ops@')).toEqual([]);
    expect(release.manifest.sources).toMatchObject([{ name: '████ logs', runs: 1, reviews: 1 }]);
  });

  it('keeps a hit that the lead chose to keep', async () => {
    const steps = refundSteps('one@example.org two@example.org');
    const input = releaseInput([releaseEntry('a', { run: { steps } })]);
    const [kept] = (await scanRelease(input)).hits();
    const release = await writtenRelease(input, {
      ...NO_REDACTION,
      kinds: ['email'],
      keep: [kept!.id],
    });
    expect(release.unredacted.map((hit) => hit.preview)).toEqual(['one@example.org']);
  });

  it('always masks a member’s address and full name, and reports a name of one word', async () => {
    const label = { shouldHave: 'As Second Annotator (Second@example.org) told Lead.' };
    const people = [
      { name: 'Second Annotator', email: 'second@example.org' },
      { name: 'Lead', email: 'lead@example.org' },
    ];
    const release = await writtenRelease({
      ...releaseInput([releaseEntry('a', { label })]),
      people,
    });
    expect(await release.holding('@example.org')).toEqual([]);
    expect(await release.holding('Second')).toEqual([]);
    expect(release.unredacted).toMatchObject([{ kind: 'name', preview: 'Lead' }]);
  });

  it('masks a full name in any case, and lists a first name for the lead to decide on', async () => {
    const label = { shouldHave: 'As ann  ferris said. Ann checked the Annual report.' };
    const input = {
      ...releaseInput([releaseEntry('a', { label })], {
        batches: [{ name: 'For Ferris', runs: 1, recipe: {} }],
      }),
      people: [{ name: 'Ann Ferris', email: 'ann@example.org' }],
    };
    const asItIs = await writtenRelease(input);
    expect(await asItIs.holding('ferris')).toEqual([]);
    expect(asItIs.unredacted.map((hit) => hit.preview)).toEqual(['Ann', 'Ferris']);

    const masked = await writtenRelease(input, { ...NO_REDACTION, kinds: ['name'] });
    expect(await masked.holding('Ferris')).toEqual([]);
    expect(await masked.lines('labels.jsonl')).toMatchObject([
      { shouldHave: 'As ███████████ said. ███ checked the Annual report.' },
    ]);
  });

  it('leaves a member’s name where a quotation or a correction takes it from the trace', async () => {
    const evidence = [{ quote: 'Ann Ferris', part: 0, start: 7, end: 17 }];
    const entry = releaseEntry('a', {
      run: { steps: refundSteps('Refund Ann Ferris.') },
      label: {
        findings: [{ step: 1, evidence }],
        correction: { step: 2, part: 0, text: '{"to":"Ann Ferris","by":"Bo Lind"}' },
      },
    });
    const people = ['Ann Ferris', 'Bo Lind'].map((name) => ({ name, email: 'a@example.org' }));
    const release = await writtenRelease({ ...releaseInput([entry]), people });
    expect(await release.lines('labels.jsonl')).toMatchObject([
      { findings: [{ evidence }], correction: { text: '{"to":"Ann Ferris","by":"███████"}' } },
    ]);
  });

  it('removes any text without changing the length in code points', () => {
    const text = fc.string({ unit: 'grapheme' });
    fc.assert(
      fc.property(text, fc.string({ minLength: 4 }), text, (before, value, after) => {
        const task = before + value + after;
        const { run } = createRedactor([{ kind: 'password', value }]).entry(
          releaseEntry('a', { run: { task } }),
        );
        expect(run.task).not.toContain(value);
        expect([...run.task]).toHaveLength([...task].length);
      }),
      { seed: 1 },
    );
  });
});
