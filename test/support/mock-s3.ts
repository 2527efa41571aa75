import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

type Fault = 'slow down' | 'reset' | 'cut' | 'ignore range';

/**
 * A bucket on loopback that follows Amazon's rules of access, and fails on demand. It also hands out
 * a role's credentials at `/role`. `env` points Faultline at it, and the SDK at nothing else.
 */
export async function startMockS3() {
  const bucket = {
    objects: new Map<string, Buffer>(),
    accessKey: 'KEY',
    allowed: ['GetObject', 'PutObject', 'DeleteObject'],
    /** Objects that nobody may read. */
    locked: [] as string[],
    /** Amazon names the permission that is lacking, but only to callers in the bucket's account. */
    explains: false,
    /** What happens to the next requests, one each. */
    faults: [] as Fault[],
    requests: 0,
  };

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const fail = (status: number, code: string, message = code) =>
      response
        .writeHead(status)
        .end(`<Error><Code>${code}</Code><Message>${message}</Message></Error>`);
    const deny = (action: string) =>
      bucket.explains
        ? fail(403, 'AccessDenied', `User: a-role is not authorized to perform: s3:${action} on it`)
        : fail(403, 'AccessDenied');
    const [, name, ...parts] = new URL(request.url!, 'http://s3').pathname.split('/');
    if (name === 'role') {
      const Expiration = new Date(Date.now() + 3_600_000);
      const role = { AccessKeyId: 'ROLE', SecretAccessKey: 's', Token: 't', Expiration };
      return response.end(JSON.stringify(role));
    }
    bucket.requests++;
    const fault = bucket.faults.shift();
    if (fault === 'reset') return request.once('data', () => request.socket.destroy());
    const body = await buffer(request);
    if (fault === 'slow down') return fail(503, 'SlowDown');
    if (!request.headers.authorization?.includes(`Credential=${bucket.accessKey}/`)) {
      return fail(403, 'InvalidAccessKeyId');
    }
    if (name !== 'faultline') return fail(404, 'NoSuchBucket');

    const key = parts.join('/');
    const action = { PUT: 'PutObject', DELETE: 'DeleteObject' }[request.method!] ?? 'GetObject';
    if (!key) return deny('ListBucket');
    if (!bucket.allowed.includes(action) || bucket.locked.includes(key)) return deny(action);
    if (action === 'PutObject') bucket.objects.set(key, body);
    if (action === 'DeleteObject') bucket.objects.delete(key);
    if (action !== 'GetObject') return response.end();

    const whole = bucket.objects.get(key);
    if (!whole) {
      return bucket.allowed.includes('ListBucket') ? fail(404, 'NoSuchKey') : deny('ListBucket');
    }
    const range = fault !== 'ignore range' && /(\d+)-(\d*)/.exec(request.headers.range ?? '');
    let bytes = whole;
    if (range) {
      const [from, to] = [Number(range[1]), Number(range[2] || whole.length - 1)];
      if (from >= whole.length) return fail(416, 'InvalidRange');
      bytes = whole.subarray(from, to + 1);
      response.statusCode = 206;
      response.setHeader('Content-Range', `bytes ${from}-${to}/${whole.length}`);
    }
    response.setHeader('Content-Length', bytes.length);
    if (fault !== 'cut') return response.end(bytes);
    return response.write(bytes.subarray(0, bytes.length >> 1), () => request.socket.destroy());
  }

  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const inherited = Object.keys(process.env).filter((name) => name.startsWith('AWS_'));
  const env: Record<string, string | undefined> = {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    FAULTLINE_S3_ENDPOINT: url,
    FAULTLINE_S3_BUCKET: 'faultline',
    AWS_ACCESS_KEY_ID: bucket.accessKey,
    AWS_SECRET_ACCESS_KEY: 'secret',
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_CONFIG_FILE: '/dev/null',
    AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
  };
  const stop = () => server.close().closeAllConnections();
  return Object.assign(bucket, { url, env, stop });
}
