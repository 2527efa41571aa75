import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { GetObjectCommandOutput, S3ServiceException } from '@aws-sdk/client-s3';
import { Refusal } from '@/lib/core/errors';
import { DIGEST, type BlobStore, type StoredBlob } from './blob-store';
import { deniedAction, refusing, s3, TIMEOUT_MS } from './s3-client';

const PREFIX = 'blobs/';
/** An object that is known to exist. It is beside the blobs, so that the same policy covers it. */
const MARKER = `${PREFIX}access-check`;
const NEVER_STORED = `${PREFIX}never-stored`;
/** An upload gets extra time, enough for a line of 50 kB a second. */
const SLOWEST_BYTES_PER_MS = 50;
const FIRST_PAUSE_MS = 100;

type Place = { Bucket: string; Key: string };

const isNotFound = (error: S3ServiceException) =>
  error.$metadata?.httpStatusCode === 404 && error.name !== 'NoSuchBucket';

function bodyOf(reply: GetObjectCommandOutput): Readable {
  // A body that fails while nobody is reading it must not end the process.
  return (reply.Body as Readable).on('error', () => undefined);
}

/** Asks for the first byte, because the answer to HEAD does not say why it was refused. */
async function sizeOf(place: Place): Promise<number> {
  try {
    const reply = await (await s3()).getObject({ ...place, Range: 'bytes=0-0' });
    if (reply.ContentRange) bodyOf(reply).resume();
    else bodyOf(reply).destroy();
    return Number(reply.ContentRange?.split('/')[1] ?? reply.ContentLength);
  } catch (error) {
    if ((error as Error).name === 'InvalidRange') return 0;
    throw error;
  }
}

async function writeAndReadMarker(Bucket: string): Promise<void> {
  const marker = { Bucket, Key: MARKER };
  const Body = 'Faultline reads this to tell a missing file from a denied one.\n';
  await (await s3()).putObject({ ...marker, Body }).catch(refusing('PutObject'));
  await sizeOf(marker).catch(refusing('GetObject'));
}

/**
 * Someone who may not list the bucket is denied a missing object. So a denial means "missing" if the
 * store says that listing is what it denied, or if it denies an absent object and shows the marker.
 */
async function isMissing(Bucket: string, error: S3ServiceException): Promise<boolean> {
  if (error.name !== 'AccessDenied') return isNotFound(error);
  const action = deniedAction(error);
  if (action) return action === 's3:ListBucket';
  const isDenied = (Key: string) =>
    sizeOf({ Bucket, Key }).then(
      () => false,
      (other: S3ServiceException) =>
        other.name === 'AccessDenied' || (!isNotFound(other) && refusing('GetObject')(other)),
    );
  const [absent, marker] = await Promise.all([isDenied(NEVER_STORED), isDenied(MARKER)]);
  // A command can be the first to use the bucket. If the denial is real, this refuses.
  if (absent && marker) await writeAndReadMarker(Bucket);
  return absent;
}

async function upload(place: Place, file: string, { digest, size }: StoredBlob): Promise<void> {
  const { PutObjectCommand } = await import('@aws-sdk/client-s3');
  type Request = { headers: Record<string, string>; body: unknown };
  const put = new PutObjectCommand({ ...place, Body: new Uint8Array(), ContentLength: size });
  // Given this header, the store checks the bytes that arrive against the digest.
  put.middlewareStack.add(
    (next) => (args) => {
      (args.request as Request).headers['x-amz-content-sha256'] = digest;
      return next(args);
    },
    { step: 'build' },
  );
  // The SDK never retries a stream. This step runs once for each try, and opens the file afresh.
  put.middlewareStack.add(
    (next) => (args) => {
      const body = createReadStream(file);
      const request = { ...(args.request as Request), body };
      return next({ ...args, request }).finally(() => body.destroy());
    },
    { step: 'deserialize' },
  );
  const requestTimeout = TIMEOUT_MS + size / SLOWEST_BYTES_PER_MS;
  await (await s3()).send(put, { requestTimeout }).catch(refusing('PutObject'));
}

/** The SDK's retries end when a body begins, so a download that is cut is taken up from there. */
async function* download(place: Place, first: GetObjectCommandOutput): AsyncGenerator<Buffer> {
  const store = await s3();
  const tries = await store.config.maxAttempts();
  let [body, received, cuts] = [bodyOf(first), 0, 0];
  for (;;) {
    let readerHasTurn = false;
    try {
      for await (const chunk of body as AsyncIterable<Buffer>) {
        [received, cuts, readerHasTurn] = [received + chunk.length, 0, true];
        yield chunk;
        readerHasTurn = false;
      }
      return;
    } catch (error) {
      // A reader that gives up is no failure of the store.
      if (readerHasTurn || received === first.ContentLength) return;
      if (++cuts >= tries) refusing('GetObject')(error as S3ServiceException);
    }
    await sleep(Math.random() * FIRST_PAUSE_MS * 2 ** cuts);
    const rest = await store
      .getObject({ ...place, Range: `bytes=${received}-` })
      .catch(refusing('GetObject'));
    body = bodyOf(rest);
    if (!rest.ContentRange?.startsWith(`bytes ${received}-`)) {
      body.destroy();
      throw new Refusal('unavailable', 'The file store cut a download short. Try again.');
    }
  }
}

export function s3Store(Bucket: string): BlobStore {
  const placeOf = (digest: string) => ({ Bucket, Key: PREFIX + digest });
  const nullIfMissing = async (error: S3ServiceException) =>
    (await isMissing(Bucket, error)) ? null : refusing('GetObject')(error);
  return {
    check: () => writeAndReadMarker(Bucket),
    keep: (file, blob) => upload(placeOf(blob.digest), file, blob),
    async open(digest) {
      const place = placeOf(digest);
      const found = await (await s3()).getObject(place).catch(nullIfMissing);
      if (!found) return null;
      const body = bodyOf(found);
      const whole = Readable.from(download(place, found), { objectMode: false });
      return whole.once('close', () => body.destroy());
    },
    size: (digest) => sizeOf(placeOf(digest)).catch(nullIfMissing),
    async remove(digest) {
      await (
        await s3()
      )
        .deleteObject(placeOf(digest))
        .catch((error: S3ServiceException) => isNotFound(error) || refusing('DeleteObject')(error));
    },
    async *list() {
      let ContinuationToken: string | undefined;
      do {
        const query = { Bucket, Prefix: PREFIX, ContinuationToken };
        const page = await (await s3()).listObjectsV2(query).catch(refusing('ListBucket'));
        for (const { Key = '', Size: size = 0 } of page.Contents ?? []) {
          const digest = Key.slice(PREFIX.length);
          if (DIGEST.test(digest)) yield { digest, size };
        }
        ContinuationToken = page.NextContinuationToken;
      } while (ContinuationToken);
    },
  };
}
