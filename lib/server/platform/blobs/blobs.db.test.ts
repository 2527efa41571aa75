import { readdir } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { dataPath } from '../data-folder';
import { hasBlob, putBlob, readBlob } from '.';

/** From FIPS 180-2, appendix B.1. */
const ABC = 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad';

describe('blobs', () => {
  it('names bytes by their SHA-256, whether they come whole or in pieces', async () => {
    const stored = await Promise.all([
      putBlob(Buffer.from('abc')),
      putBlob(Readable.from(['a', 'bc'])),
    ]);
    expect(stored).toEqual(Array(2).fill({ digest: ABC, size: 3 }));
    expect(await text(readBlob(ABC))).toBe('abc');
  });

  it('stores nothing from a source that fails part-way', async () => {
    async function* broken() {
      yield Buffer.from('half');
      throw new Error('cut off');
    }
    const files = () => readdir(dataPath(), { recursive: true });
    await putBlob(Buffer.from('first'));
    const before = await files();
    await expect(putBlob(broken())).rejects.toThrow('cut off');
    expect(await files()).toEqual(before);
  });

  it.each(['0'.repeat(64), '../scratch'])('reports %s as missing', async (digest) => {
    expect(await hasBlob(digest)).toBe(false);
    await expect(text(readBlob(digest))).rejects.toMatchObject({ code: 'not_found' });
  });
});
