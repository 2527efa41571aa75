import { createReadStream } from 'node:fs';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { AwsV4Signer } from 'aws4fetch';
import { Refusal } from '@/lib/core/errors';
import { errorCode } from '../system-error';
import type { BlobStore, StoredBlob } from './blob-store';

export type S3Settings = {
  /** The bucket's own address, with no slash at the end. */
  bucketUrl: string;
  region: string;
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
};
type Upload = StoredBlob & { file: string };

const SILENCE_MS = 60_000;
const LISTED = /<Contents>.*?<\/Contents>/gs;

function unavailable(cause: string): Refusal {
  return new Refusal(
    'unavailable',
    `The file store is not working (${cause}). Try again in a moment, or ask the operator to check the S3 settings.`,
  );
}

const element = (xml: string, name: string) => new RegExp(`<${name}>([^<]*)<`).exec(xml)?.[1];

/** On node:http rather than fetch, which Next wraps and which would hold an upload in memory. */
async function send(settings: S3Settings, method: string, target: string, upload?: Upload) {
  const { url, headers } = await new AwsV4Signer({
    ...settings,
    service: 's3',
    method,
    url: settings.bucketUrl + target,
    // The store checks the bytes against the digest.
    headers: upload && { 'x-amz-content-sha256': upload.digest },
  }).sign();
  headers.set('content-length', String(upload?.size ?? 0));
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const options = { method, headers: Object.fromEntries(headers), timeout: SILENCE_MS };
    const request = (url.protocol === 'https:' ? https : http).request(url, options, resolve);
    request.on('error', reject).on('timeout', () => request.destroy(new Error('timeout')));
    request.on('response', () => request.setTimeout(0));
    if (upload) pipeline(createReadStream(upload.file), request).catch(reject);
    else request.end();
  }).catch((error: unknown) => {
    throw unavailable(errorCode(error) ?? 'no answer');
  });
  if ((response.statusCode ?? 500) < 300) return response;
  const code = element(await text(response), 'Code');
  if (response.statusCode === 404 && code !== 'NoSuchBucket') return null;
  throw unavailable(code ?? `status ${response.statusCode}`);
}

export function s3Store(settings: S3Settings): BlobStore {
  return {
    async keep(file, blob) {
      const response = await send(settings, 'PUT', `/blobs/${blob.digest}`, { ...blob, file });
      if (!response) throw unavailable('status 404');
      response.resume();
    },
    open: (digest) => send(settings, 'GET', `/blobs/${digest}`),
    async size(digest) {
      const response = await send(settings, 'HEAD', `/blobs/${digest}`);
      return response && Number(response.resume().headers['content-length']);
    },
    async remove(digest) {
      (await send(settings, 'DELETE', `/blobs/${digest}`))?.resume();
    },
    async *list() {
      for (let after = ''; ;) {
        const query = `?list-type=2&prefix=blobs%2F&start-after=${encodeURIComponent(after)}`;
        const response = await send(settings, 'GET', query);
        if (!response) throw unavailable('status 404');
        const page = await text(response);
        for (const entry of page.match(LISTED) ?? []) {
          after = element(entry, 'Key') ?? after;
          const digest = /^blobs\/([0-9a-f]{64})$/.exec(after)?.[1];
          if (digest) yield { digest, size: Number(element(entry, 'Size')) };
        }
        if (element(page, 'IsTruncated') !== 'true') return;
      }
    },
  };
}
