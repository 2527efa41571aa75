import { createHash } from 'node:crypto';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import tar from 'tar-stream';
import { describe, expect, it } from 'vitest';
import yazl from 'yazl';
import { chatRun } from '@/test/support/chat-runs';
import { jsonLines, loadFiles } from '@/test/support/load-files';
import { testFolder } from '@/test/support/scratch';
import { loadRuns } from '..';
import { FileTree } from './tree';

type Files = Record<string, string | Buffer>;

function zip(files: Files) {
  const archive = new yazl.ZipFile();
  for (const [name, content] of Object.entries(files))
    archive.addBuffer(Buffer.from(content), name, { compress: name.endsWith('.json') });
  archive.end();
  return buffer(archive.outputStream);
}

function tarOf(files: Files, link?: string) {
  const pack = tar.pack();
  for (const [name, content] of Object.entries(files)) pack.entry({ name }, content);
  if (link) pack.entry({ name: 'link.json', type: 'symlink', linkname: link });
  pack.finalize();
  return buffer(pack as AsyncIterable<Buffer>);
}

const PNG = Buffer.from('\x89PNG\r\n\x1a\nrest', 'latin1');
const folder = {
  'results/é.json': JSON.stringify(chatRun('a')),
  'results/outcomes.csv': 'run,outcome\na,failed\n',
  '__MACOSX/results/._é.json': '\0\x05',
};

describe('an archive', () => {
  it.each([
    ['results.zip', () => zip(folder)],
    ['results.tar', () => tarOf(folder)],
    ['results.tar.gz', async () => gzipSync(await tarOf(folder))],
    ['misnamed.json', async () => zip({ 'inner.tgz': gzipSync(await tarOf(folder)) })],
  ])('reads like the folder that it holds: %s', async (name, pack) => {
    const plain = await loadFiles(folder);
    expect(plain.runs).toMatchObject([{ outcome: 'failed' }]);
    expect(await loadFiles({ [name]: await pack() })).toEqual(plain);
  });

  it('that is one gzipped file reads like that file', async () => {
    const { messages } = chatRun('a');
    expect(await loadFiles({ 'a.json.gz': gzipSync(JSON.stringify(messages)) })).toEqual(
      await loadFiles({ 'a.json': messages }),
    );
  });

  it.each([
    ['a cut zip', async () => (await zip(folder)).subarray(0, -30), /damaged or cut off/],
    [
      'a cut gzip',
      async () => gzipSync(await tarOf(folder)).subarray(0, -30),
      /damaged or cut off/,
    ],
    ['a cut tar', async () => (await tarOf(folder)).subarray(0, 1600), /damaged or cut off/],
    [
      'a changed byte',
      async () =>
        Buffer.from(
          (await zip(folder)).toString('latin1').replace('a,failed', 'b,failed'),
          'latin1',
        ),
      /checksum/,
    ],
    [
      'a bomb',
      async () => Buffer.concat(Array(30).fill(gzipSync(Buffer.alloc(4e6)))),
      /500 times its size/,
    ],
    [
      'deep nesting',
      async () => zip({ a: await zip({ b: await zip({ c: await zip(folder) }) }) }),
      /nested more than 3/,
    ],
  ])('is rejected by name for %s', async (_name, pack, message) => {
    const { runs, rejected } = await loadFiles({ bad: await pack(), 'good.json': chatRun('good') });
    expect(runs.map((run) => run.sourceId)).toEqual(['good']);
    expect(rejected).toEqual([
      { file: expect.stringMatching(/^bad/), message: expect.stringMatching(message) },
    ]);
  });
});

describe('nothing outside the import is reached', () => {
  function withOutside() {
    const top = testFolder();
    const [inside, outside] = [path.join(top, 'inside'), path.join(top, 'outside.json')];
    mkdirSync(inside);
    writeFileSync(outside, JSON.stringify(chatRun('outside')));
    writeFileSync(path.join(inside, 'a.json'), JSON.stringify(chatRun('a')));
    writeFileSync(path.join(inside, 'shot.png'), PNG);
    symlinkSync(outside, path.join(inside, 'link.json'));
    return { inside, outside };
  }

  it('by a name or a link in an archive', async () => {
    const bytes = await tarOf({ '../../up.json': '{}', '/top.json': '{}' }, withOutside().outside);
    const { rejected } = await loadFiles({ 'a.tar': bytes });
    expect(rejected.map(({ file }) => file)).toEqual(['a.tar/top.json', 'a.tar/up.json']);
  });

  it('by a link in a folder', async () => {
    const { runs, skipped } = await loadRuns([withOutside().inside]);
    expect(runs.map((run) => run.sourceId)).toEqual(['a']);
    expect(skipped[0]?.message).toMatch(/leads out of the folder/);
  });

  it.each(['.', 'a.json'])('by a path in a trace, importing %s', async (given) => {
    const { inside, outside } = withOutside();
    const tree = new FileTree();
    await tree.load([path.join(inside, given)]);
    const file = tree.files[0]!;
    expect(await file.image('shot.png')).toMatchObject({ bytes: PNG });
    for (const target of ['../outside.json', '..\\outside.json', outside, 'link.json', 'a\0b']) {
      expect(await file.image(target)).toEqual({ type: 'image', ref: target });
    }
    expect(await file.list('..')).toEqual([]);
  });

  it('by a path in an archive, even to the files beside the archive', async () => {
    const { inside } = withOutside();
    const packed = path.join(inside, 'run.zip');
    writeFileSync(packed, await zip({ 'a.json': '{}', 'own.png': PNG }));
    const tree = new FileTree();
    await tree.load([packed]);
    const file = tree.files[0]!;
    expect(await file.image('own.png')).toMatchObject({ bytes: PNG });
    expect(await file.image('../shot.png')).toEqual({ type: 'image', ref: '../shot.png' });
    expect(await file.list('..')).toEqual([]);
    await tree.close();
  });
});

describe('an image', () => {
  const withImage = (url: string) => [
    { role: 'user', content: [{ type: 'image_url', image_url: { url } }] },
  ];
  const digest = createHash('sha256').update(PNG).digest('hex');

  it('takes its type from its content', async () => {
    const { runs } = await loadFiles({
      'a.json': withImage(`data:text/html;base64,${PNG.toString('base64')}`),
    });
    expect(runs[0]?.steps[0]?.parts).toEqual([{ type: 'image', digest, mediaType: 'image/png' }]);
  });

  it('is not kept when it could hold script', async () => {
    const { runs, warnings } = await loadFiles({
      'a.json': withImage(`data:image/png;base64,${btoa('<svg onload="x()"/>')}`),
    });
    expect([runs[0]?.steps[0]?.parts, warnings.length]).toEqual([[{ type: 'image' }], 1]);
  });

  it('comes back from a release, whose other files are not read twice', async () => {
    const { runs } = await loadFiles({
      'a.json': withImage(`data:image/png;base64,${PNG.toString('base64')}`),
    });
    const images: string[] = [];
    const release = {
      'manifest.json': {},
      'labels.jsonl': '',
      'runs.jsonl': jsonLines(runs),
      'reviews.jsonl': jsonLines([chatRun('b')]),
      [`images/${digest}.png`]: PNG,
    };
    const loaded = await loadFiles(release, { onImage: (image) => void images.push(image.digest) });
    expect([loaded.runs, loaded.rejected, images]).toEqual([runs, [], [digest]]);
  });
});
