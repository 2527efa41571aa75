import { Refusal } from '@/lib/core/errors';
import { dataPath } from '../data-folder';
import type { BlobStore } from './blob-store';
import { diskStore } from './disk-store';
import { s3Store } from './s3-store';

/** The bucket in FAULTLINE_S3_BUCKET, else the data folder. */
export function blobStore(): BlobStore {
  const { env } = process;
  const bucket = env.FAULTLINE_S3_BUCKET;
  if (!bucket) return diskStore(dataPath('blobs'));
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  if (!accessKeyId || !secretAccessKey) {
    throw new Refusal(
      'unavailable',
      'FAULTLINE_S3_BUCKET also needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.',
    );
  }
  const region = env.AWS_REGION || 'us-east-1';
  const endpoint = env.FAULTLINE_S3_ENDPOINT?.replace(/\/+$/, '');
  return s3Store({
    bucketUrl: `${endpoint || `https://s3.${region}.amazonaws.com`}/${bucket}`,
    region,
    accessKeyId,
    secretAccessKey,
    sessionToken: env.AWS_SESSION_TOKEN,
  });
}
