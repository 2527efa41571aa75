import { execFile } from 'node:child_process';
import { mkdir, readdir, readFile, symlink } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import type { Label } from '@/lib/core/labels/label';
import { publicationSchema } from '@/lib/core/release/publication';
import { NO_REDACTION } from '@/lib/core/release/scan';
import { SPLITS } from '@/lib/core/release/splits';
import { loadRuns } from '@/lib/formats';
import { compareReleases } from '@/lib/formats/release/compare';
import { openReleaseFolder } from '@/lib/formats/release/read';
import {
  releaseEntry,
  releaseInput,
  scratchFolder,
  writtenRelease,
} from '@/test/support/release-input';
import type { ReleaseEntry } from './input';

const run = promisify(execFile);
const release = (...given: Parameters<typeof releaseInput>) =>
  writtenRelease(releaseInput(...given));
const licensed = (licence: string | undefined, at: number) =>
  releaseEntry(`run${at}`, { run: { source: { name: `source ${at}`, licence } } });

describe('croissant.json', () => {
  it('has every required property, and invents no address, person or date', async () => {
    const { text } = await release(['mit', 'MIT', 'Ours'].map(licensed));
    expect(JSON.parse(await text('croissant.json'))).toMatchObject({
      '@type': 'sc:Dataset',
      conformsTo: 'http://mlcommons.org/croissant/1.0',
      name: 'Shop',
      description: expect.any(String),
      license: ['https://spdx.org/licenses/MIT.html', { '@type': 'sc:CreativeWork', name: 'Ours' }],
      url: 'README.md',
      creator: { '@type': 'sc:Organization', name: 'Shop' },
      datePublished: '2026-03-04',
    });
  });

  it('gives what the lead chose, under the release’s masks', async () => {
    const publication = {
      url: 'https://example.org/d',
      creator: 'Team Osprey',
      date: '2027-05-06',
    };
    const input = releaseInput([releaseEntry('a')], { publication });
    const { text, holding } = await writtenRelease(input, { ...NO_REDACTION, texts: ['Osprey'] });
    expect(JSON.parse(await text('croissant.json'))).toMatchObject({
      url: publication.url,
      creator: { name: 'Team ██████' },
      datePublished: publication.date,
    });
    expect(await holding('Osprey')).toEqual([]);
  });

  it.each([
    { url: 'example.org' },
    { url: 'ftp://example.org' },
    { url: 'https://me:secret@example.org' },
    { date: '2027-02-30' },
    { creator: ' ' },
  ])('refuses %o', (given) => expect(publicationSchema.safeParse(given).success).toBe(false));
});

describe('the dataset card', () => {
  it.each([
    [['MIT', 'Apache-2.0'], 'mixed-by-source'],
    [['MIT', undefined], 'mixed-by-source'],
    [['Our "Terms": v1.2'], 'our-terms-v1.2'],
    [['MIT 仅限研究'], 'custom'],
  ])('names the licence of %j and links to its terms', async (licences, name) => {
    const { text, folder } = await release(licences.map(licensed));
    expect(await text('README.md')).toContain(
      `license: other\nlicense_name: "${name}"\nlicense_link: LICENSE.md\n`,
    );
    expect(await text('LICENSE.md')).toContain(licences[0]);
    expect((await loadRuns([folder])).skipped).toEqual([]);
  });

  it('needs neither for a licence that the Hub knows', async () => {
    expect(await (await release([releaseEntry('a')])).text('README.md')).toContain(
      'license: mit\ntags',
    );
  });
});

describe('trail.tar', () => {
  async function unpacked(entries: ReleaseEntry[]) {
    const [{ folder }, into] = [await release(entries), await scratchFolder()];
    await run('tar', ['-xf', path.join(folder, 'exports/trail.tar'), '-C', into]);
    const at = path.join(into, 'trail/train');
    const read = async (file: string) => [
      file,
      JSON.parse(await readFile(path.join(at, file), 'utf8')),
    ];
    return Object.fromEntries(await Promise.all((await readdir(at)).map(read)));
  }

  it('names a file by its trace id where that is safe and its own', async () => {
    const own = ['0ab1', 'é'.repeat(90)];
    const ids = [
      ...own,
      'twin',
      'twin',
      'Case',
      'case',
      '../up',
      '.hidden',
      'nul',
      'x'.repeat(300),
    ];
    const entries = ids.map((sourceId, at) => releaseEntry(`r${at}`, { run: { sourceId } }));
    const files = await unpacked(entries);
    expect(Object.keys(files)).toHaveLength(ids.length);
    for (const { id, sourceId } of entries.map((entry) => entry.run)) {
      const stem = own.includes(sourceId) ? sourceId : `run~${id}`;
      expect(files[`${stem}.json`]).toMatchObject({ trace_id: sourceId, run: id });
    }
  });

  it('puts errors with no category last', async () => {
    const findings = [{ step: 1 }, { step: 3, sourceCategory: 'Resource Abuse' }];
    const files = await unpacked([releaseEntry('a', { label: { findings } })]);
    expect(files['a.json'].errors).toMatchObject(
      ['Planning', 'Resource Abuse', ''].map((category) => ({ category })),
    );
  });
});

describe('a comparison', () => {
  async function fields(...labels: [Partial<Label>, Partial<Label>]) {
    const open = async (label: Partial<Label>) =>
      openReleaseFolder((await release([releaseEntry('a', { label })])).folder);
    const { runs } = await compareReleases(await open(labels[0]), await open(labels[1]));
    return runs.flatMap((each) => each.fields.map((f) => [f.name, f.before, f.after]));
  }

  it('gives each changed field in words, and of a list only the items that differ', async () => {
    const added = { step: 3, category: 'planning', impact: 'low' as const, description: 'Late.' };
    const before = { findings: [{ step: 1 }], reason: 'Wrong order.' };
    const after = { findings: [{ step: 1 }, added], steps: [3], shouldHave: 'Ask.' };
    expect(await fields(before, after)).toEqual([
      ['Step', ['2'], ['3']],
      ['What should have happened', ['Refund the order that was named.'], ['Ask.']],
      ['Reason', ['Wrong order.'], []],
      ['Findings', [], ['Step 3, Planning, low impact: Late.']],
    ]);
  });

  it('shows a change that the words leave out', async () => {
    const quoted = (start: number) => ({
      findings: [{ step: 1, evidence: [{ quote: 'r', start }] }],
    });
    expect(await fields(quoted(8), quoted(11))).toEqual([
      ['Findings', [expect.stringContaining('"start":8')], [expect.stringContaining('"start":11')]],
    ]);
  });
});

const python = process.env.FAULTLINE_TEST_PYTHON;

const REPORT = `
import glob, json
from datasets import get_dataset_config_names
from huggingface_hub import DatasetCard
print(json.dumps({
  "configs": get_dataset_config_names("shop-v1"),
  "licence": DatasetCard.load("shop-v1/README.md").data.license_name,
  "runs": {split: list(rows["source_id"]) for split, rows in corpus.items()},
  "strict": [[run["decisive_step"], len(json.loads(run["steps"]))] for run in strict],
  "reviewed": list(reviews["run"]),
  "parquet": len(pd.read_parquet("shop-v1/data")),
  "csv": len(pd.read_csv("shop-v1/exports/labels.csv")),
  "training": [len(load_dataset("json", data_files=file)["train"]) for file in sorted(glob.glob("shop-v1/training/*"))],
}))`;

it.skipIf(!python)('loads in pandas and datasets by the lines in the manual', async () => {
  const closed = { name: 'closed', mayReshare: false };
  const entries = [
    releaseEntry('1'),
    // A split in which whole columns are empty must still have their types.
    { ...releaseEntry('2', { run: { source: closed } }), final: null, reviews: [] },
    releaseEntry('3'),
  ].map((entry, at) => ({ ...entry, placement: { ...entry.placement, split: SPLITS[at]! } }));
  const [{ folder }, cwd] = [await release(entries), await scratchFolder()];
  await symlink(folder, path.join(cwd, 'shop-v1'));
  await mkdir(path.join(cwd, 'cache'));
  const [, lines] = /## Load it\s+```python\n(.*?)```/s.exec(
    await readFile('docs/releases.md', 'utf8'),
  )!;
  const env = { ...process.env, HF_HOME: path.join(cwd, 'cache'), HF_HUB_OFFLINE: '1' };
  const { stdout } = await run(python!, ['-c', lines + REPORT], { cwd, env });
  expect(JSON.parse(stdout)).toEqual({
    configs: ['default'],
    licence: 'mixed-by-source',
    runs: { train: ['1'], validation: ['2'], test: ['3'] },
    strict: [[2, 3]],
    reviewed: [entries[0]!.run.id, entries[2]!.run.id],
    parquet: 3,
    csv: 3,
    training: [1, 1, 1, 1],
  });
});
