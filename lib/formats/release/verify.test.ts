import { readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  releaseEntry,
  releaseInput,
  scratchFolder,
  writtenRelease,
} from '@/test/support/release-input';
import { verifyRelease } from './verify';

const release = () => writtenRelease(releaseInput([releaseEntry('a')]));

async function passesWith(folder: string, file: string, change: (bytes: Buffer) => Buffer) {
  const target = path.join(folder, file);
  const original = await readFile(target);
  await writeFile(target, change(Buffer.from(original)));
  const passes = await verifyRelease(folder).then(
    ({ problems }) => problems.length === 0,
    () => false,
  );
  await writeFile(target, original);
  return passes;
}

describe('verify', () => {
  it('catches one changed byte in any file, the manifest included', async () => {
    const { folder, manifest } = await release();
    expect((await verifyRelease(folder)).problems).toEqual([]);
    const paths = manifest.files.filter((file) => file.bytes > 0).map((file) => file.path);
    const places = fc.sample(fc.nat(), { seed: 1, numRuns: paths.length + 30 });
    for (const [index, place] of places.entries()) {
      const file = paths[index] ?? 'manifest.json';
      const flip = (bytes: Buffer) => {
        bytes[place % bytes.length]! ^= 1;
        return bytes;
      };
      expect(await passesWith(folder, file, flip), file).toBe(false);
    }
    const retab = (bytes: Buffer) => Buffer.from(bytes.toString().replace(' ', '\t'));
    expect(await passesWith(folder, 'manifest.json', retab)).toBe(false);
  });

  it('names a missing file and an added one, but not a file manager’s', async () => {
    const { folder } = await release();
    await rm(path.join(folder, 'rulings.jsonl'));
    for (const name of ['extra.jsonl', '.DS_Store']) await writeFile(path.join(folder, name), '');
    expect((await verifyRelease(folder)).problems).toEqual([
      { path: 'rulings.jsonl', problem: 'missing' },
      { path: 'extra.jsonl', problem: 'not in the manifest' },
    ]);
  });

  it('refuses a folder that is no release, a newer format and a path that leaves the folder', async () => {
    await expect(verifyRelease(await scratchFolder())).rejects.toThrow(/no manifest\.json/);
    const { folder, manifest } = await release();
    const rewrite = (change: object) =>
      writeFile(path.join(folder, 'manifest.json'), JSON.stringify({ ...manifest, ...change }));
    await rewrite({ formatVersion: 99 });
    await expect(verifyRelease(folder)).rejects.toThrow(/Upgrade Faultline/);
    await rewrite({ files: [{ ...manifest.files[0], path: '../other' }] });
    await expect(verifyRelease(folder)).rejects.toThrow(/outside the release/);
  });
});
