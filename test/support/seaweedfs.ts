import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { S3 } from '@aws-sdk/client-s3';
import { vi } from 'vitest';
import { probePort } from '@/lib/server/platform/free-port';
import { scratchFolder } from './processes';

export const hasSeaweedFs = spawnSync('weed', ['version']).status === 0;

const PORT_FLAGS = ['master', 'volume', 'filer', 's3'].flatMap((part) => [
  `${part}.port`,
  `${part}.port.grpc`,
]);

/** A real S3-compatible store on loopback, with one bucket. `env` points Faultline at it. */
export async function startSeaweedFs() {
  const folder = scratchFolder();
  const [accessKey, secretKey] = [crypto.randomUUID(), crypto.randomUUID()];
  const identity = { name: 'test', credentials: [{ accessKey, secretKey }], actions: ['Admin'] };
  const unlisting = { accessKey: crypto.randomUUID(), secretKey };
  const identities = [
    identity,
    { name: 'server', credentials: [unlisting], actions: ['Read', 'Write'] },
  ];
  writeFileSync(path.join(folder, 's3.json'), JSON.stringify({ identities }));
  const ports = await Promise.all(PORT_FLAGS.map(() => probePort()));
  const flags = [
    ...['-s3', '-s3.config=s3.json', '-dir=.', '-ip=127.0.0.1', '-ip.bind=127.0.0.1'],
    ...['-master.telemetry=false', '-master.volumeSizeLimitMB=64', '-volume.max=20'],
    ...['-s3.port.iceberg=0', '-s3.localSocket=s3.sock', '-filer.localSocket=filer.sock'],
    ...PORT_FLAGS.map((flag, index) => `-${flag}=${ports[index]}`),
  ];
  const child = spawn('weed', ['server', ...flags], { cwd: folder, stdio: 'ignore' });
  const exited = once(child, 'exit');
  async function stop() {
    child.kill('SIGKILL');
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }

  const endpoint = `http://127.0.0.1:${ports[PORT_FLAGS.indexOf('s3.port')]}`;
  const client = new S3({
    endpoint,
    region: 'us-east-1',
    forcePathStyle: true,
    credentials: { accessKeyId: accessKey, secretAccessKey: secretKey },
    defaultsMode: 'legacy',
    maxAttempts: 1,
  });
  async function becomeWritable() {
    // An earlier try may have made the bucket.
    await client.createBucket({ Bucket: 'faultline' }).catch(() => undefined);
    await client.putObject({ Bucket: 'faultline', Key: 'probe', Body: 'x' });
  }
  await vi.waitFor(becomeWritable, { timeout: 180_000, interval: 300 }).catch(async (error) => {
    await stop();
    throw error;
  });
  const env = {
    FAULTLINE_S3_ENDPOINT: endpoint,
    FAULTLINE_S3_BUCKET: 'faultline',
    AWS_ACCESS_KEY_ID: accessKey,
    AWS_SECRET_ACCESS_KEY: secretKey,
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  return { env, envWithoutListing: { ...env, AWS_ACCESS_KEY_ID: unlisting.accessKey }, stop };
}
