import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { startMockS3 } from '@/test/support/mock-s3';
import { dataPath } from '../data-folder';

const BYTES = randomBytes(3_000_000);
const digest = createHash('sha256').update(BYTES).digest('hex');
const blob = { digest, size: BYTES.length };
const [file, ABSENT] = [dataPath('file'), '0'.repeat(64)];
writeFileSync(file, BYTES);

let bucket: Awaited<ReturnType<typeof startMockS3>>;
beforeEach(async () => void (bucket = await startMockS3()));
afterEach(() => {
  bucket.stop();
  vi.unstubAllEnvs();
});

/** A store with a new client, as in a process that has just started. */
async function newStore(settings: typeof bucket.env = {}) {
  const env = { ...bucket.env, ...settings };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  vi.resetModules();
  return (await import('./s3-store')).s3Store(env.FAULTLINE_S3_BUCKET!);
}

async function filledStore(settings?: typeof bucket.env) {
  const store = await newStore(settings);
  await store.keep(file, blob);
  return { ...store, read: async () => buffer((await store.open(digest))!) };
}

describe('a store that falters', () => {
  it('gets a whole upload after a refusal and a reset', async () => {
    bucket.faults = ['slow down', 'reset'];
    await filledStore();
    expect(bucket.objects.get(`blobs/${digest}`)?.equals(BYTES)).toBe(true);
    expect(bucket.requests).toBe(3);
  });

  it('gives a whole download after it is cut twice', async () => {
    const store = await filledStore();
    bucket.faults = ['cut', 'slow down', 'cut'];
    expect((await store.read()).equals(BYTES)).toBe(true);
    expect(bucket.faults).toEqual([]);
  });

  it('fails a download that it cannot take up, and repeats no bytes', async () => {
    const store = await filledStore();
    bucket.faults = ['cut', 'ignore range'];
    await expect(store.read()).rejects.toThrow('cut a download short');
  });

  it('is not asked again for a download that its reader gave up', async () => {
    const stream = (await (await filledStore()).open(digest))!;
    await once(stream, 'readable');
    await expect(finished(stream.destroy(new Error('gone')))).rejects.toThrow('gone');
    expect(bucket.requests).toBe(2);
  });

  it('is given up on after AWS_MAX_ATTEMPTS', async () => {
    bucket.faults = Array(5).fill('slow down');
    await expect(filledStore({ AWS_MAX_ATTEMPTS: '2' })).rejects.toThrow(/SlowDown.*Try again/);
    expect(bucket.requests).toBe(2);
  });
});

describe.each([true, false])('without ListBucket (the store explains denials: %s)', (explains) => {
  beforeEach(() => void (bucket.explains = explains));

  it('a missing file is missing, even before a server has started', async () => {
    const store = await filledStore();
    bucket.objects.set(`blobs/${'e'.repeat(64)}`, Buffer.alloc(0));
    expect(await store.open(ABSENT)).toBeNull();
    const sizes = await Promise.all([ABSENT, digest, 'e'.repeat(64)].map(store.size));
    expect(sizes).toEqual([null, BYTES.length, 0]);
    await store.check?.();
  });

  it.each(['GetObject', 'PutObject'])('lack of %s stops the start', async (action) => {
    bucket.allowed = bucket.allowed.filter((each) => each !== action);
    await expect((await newStore()).check?.()).rejects.toThrow(`not allowed s3:${action}.`);
  });

  it('a right or a key that is taken away later is named', async () => {
    const store = await filledStore();
    await store.check?.();
    bucket.allowed = ['PutObject'];
    for (const ask of [store.open, store.size]) {
      await expect(ask(digest)).rejects.toThrow('not allowed s3:GetObject.');
    }
    await expect(store.remove(digest)).rejects.toThrow('not allowed s3:DeleteObject.');
    bucket.accessKey = 'ROTATED';
    await expect(store.size(ABSENT)).rejects.toThrow('Check AWS_ACCESS_KEY_ID');
  });
});

it.each([
  { explains: true, rights: [] },
  { explains: false, rights: ['ListBucket'] },
])('one denied file is not called missing: %o', async ({ explains, rights }) => {
  const store = await filledStore();
  await store.check?.();
  bucket.allowed.push(...rights);
  Object.assign(bucket, { explains, locked: [`blobs/${digest}`] });
  await expect(store.size(digest)).rejects.toThrow('not allowed s3:GetObject.');
  expect(await store.size(ABSENT)).toBeNull();
});

it('names a wrong bucket, which is not a missing file', async () => {
  const store = await newStore({ FAULTLINE_S3_BUCKET: 'other' });
  await expect(store.size(ABSENT)).rejects.toThrow('Check FAULTLINE_S3_BUCKET');
});

describe('without keys in the environment', () => {
  const noKeys = { AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined };

  it('a profile is used', async () => {
    const profiles = dataPath('credentials');
    writeFileSync(profiles, '[lab]\naws_access_key_id=LAB\naws_secret_access_key=secret\n');
    bucket.accessKey = 'LAB';
    await filledStore({ ...noKeys, AWS_SHARED_CREDENTIALS_FILE: profiles, AWS_PROFILE: 'lab' });
    expect(bucket.objects.size).toBe(1);
  });

  it("a container's role is used", async () => {
    bucket.accessKey = 'ROLE';
    await filledStore({ ...noKeys, AWS_CONTAINER_CREDENTIALS_FULL_URI: `${bucket.url}/role` });
    expect(bucket.objects.size).toBe(1);
  });

  it('and with no other source, the refusal says what to set', async () => {
    await expect((await newStore(noKeys)).check?.()).rejects.toThrow(/no credentials. Set AWS_/);
  });
});
