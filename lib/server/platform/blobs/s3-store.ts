import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import type { S3, S3ServiceException } from '@aws-sdk/client-s3';
import { Refusal } from '@/lib/core/errors';
import { errorCode } from '../system-error';
import { DIGEST, type BlobStore } from './blob-store';

const PREFIX = 'blobs/';
const TIMEOUT_MS = 60_000;
/** An upload gets extra time, enough for a line of 50 kB a second. */
const SLOWEST_BYTES_PER_MS = 50;

/** The SDK is large, so it is loaded on first use. */
async function createClient(): Promise<S3> {
  const { env } = process;
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  if (!accessKeyId || !secretAccessKey) {
    throw new Refusal(
      'unavailable',
      'FAULTLINE_S3_BUCKET also needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.',
    );
  }
  // The SDK's notice about its future Node versions would break the log's one JSON object a line.
  env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const region = env.AWS_REGION || 'us-east-1';
  const agent = { maxSockets: Infinity };
  return new (await import('@aws-sdk/client-s3')).S3({
    region,
    endpoint: env.FAULTLINE_S3_ENDPOINT || `https://s3.${region}.amazonaws.com`,
    forcePathStyle: true,
    // With these two given, the SDK has no reason to ask a cloud's metadata service for anything.
    credentials: { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN },
    defaultsMode: 'legacy',
    // Many S3-compatible stores refuse the SDK's own checksums.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: {
      requestTimeout: TIMEOUT_MS,
      throwOnRequestTimeout: true,
      httpAgent: agent,
      httpsAgent: agent,
    },
  });
}

function refuse(error: S3ServiceException): never {
  throw new Refusal(
    'unavailable',
    `The file store is not working (${errorCode(error) ?? error.name}). Try again in a moment, or ask the operator to check the S3 settings.`,
  );
}

function nullIfMissing(error: S3ServiceException): null {
  const missing = error.$metadata?.httpStatusCode === 404 && error.name !== 'NoSuchBucket';
  return missing ? null : refuse(error);
}

let client: Promise<S3> | undefined;
const s3 = () => (client ??= createClient());

export function s3Store(Bucket: string): BlobStore {
  const object = (digest: string) => ({ Bucket, Key: PREFIX + digest });
  return {
    async keep(file, { digest, size }) {
      const { PutObjectCommand } = await import('@aws-sdk/client-s3');
      const store = await s3();
      const Body = createReadStream(file);
      const put = new PutObjectCommand({ ...object(digest), Body, ContentLength: size });
      // Given this header, the store checks the bytes that arrive against the digest.
      put.middlewareStack.add(
        (next) => (args) => {
          (args.request as { headers: Record<string, string> }).headers['x-amz-content-sha256'] =
            digest;
          return next(args);
        },
        { step: 'build' },
      );
      const requestTimeout = TIMEOUT_MS + size / SLOWEST_BYTES_PER_MS;
      await store
        .send(put, { requestTimeout })
        .catch(refuse)
        .finally(() => Body.destroy());
    },
    async open(digest) {
      const found = await (await s3()).getObject(object(digest)).catch(nullIfMissing);
      return found && (found.Body as Readable);
    },
    async size(digest) {
      const found = await (await s3()).headObject(object(digest)).catch(nullIfMissing);
      return found?.ContentLength ?? null;
    },
    async remove(digest) {
      await (await s3()).deleteObject(object(digest)).catch(nullIfMissing);
    },
    async *list() {
      let ContinuationToken: string | undefined;
      do {
        const query = { Bucket, Prefix: PREFIX, ContinuationToken };
        const page = await (await s3()).listObjectsV2(query).catch(refuse);
        for (const { Key = '', Size: size = 0 } of page.Contents ?? []) {
          const digest = Key.slice(PREFIX.length);
          if (DIGEST.test(digest)) yield { digest, size };
        }
        ContinuationToken = page.NextContinuationToken;
      } while (ContinuationToken);
    },
  };
}
