import { createHash } from 'node:crypto';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import yauzl from 'yauzl';
import { z } from 'zod';
import { errorMessage, isRefusal, Refusal } from '@/lib/core/errors';
import { refuseUnknownMigrations } from '../database/migrations/migrate';
import { readMigrations } from '../database/migrations/read-migrations';
import { errorCode } from '../system-error';
import * as layout from './manifest';

export interface Backup {
  manifest: layout.Manifest;
  read(entry: string): Promise<Readable>;
}

const headingSchema = z.object({ format: z.literal(layout.BACKUP_FORMAT), version: z.number() });

function parseManifest(text: string): layout.Manifest {
  const parsed: unknown = JSON.parse(text);
  const heading = headingSchema.safeParse(parsed);
  if (!heading.success) throw new Error("its manifest is not a backup's");
  if (heading.data.version > layout.BACKUP_VERSION) {
    throw new Refusal(
      'conflict',
      'This backup was written by a newer version of Faultline. Upgrade Faultline to restore it.',
    );
  }
  const manifest = layout.manifestSchema.parse(parsed);
  refuseUnknownMigrations('This backup', manifest.migrations, readMigrations());
  return manifest;
}

async function verify(zip: yauzl.ZipFile): Promise<Backup> {
  const entries = new Map<string, yauzl.Entry>();
  for await (const entry of zip.eachEntry()) entries.set(entry.fileName, entry);
  const read = (name: string) => {
    const entry = entries.get(name);
    if (!entry) throw new Error(`${name} is missing`);
    return zip.openReadStreamPromise(entry);
  };

  const bytes = await buffer(await read(layout.MANIFEST_ENTRY));
  if (crc32(bytes) !== entries.get(layout.MANIFEST_ENTRY)?.crc32) {
    throw new Error(`${layout.MANIFEST_ENTRY} does not match its checksum`);
  }
  const manifest = parseManifest(bytes.toString());
  const expected = [
    ...manifest.tables.map(({ name, digest }) => ({ name: layout.tableEntry(name), digest })),
    ...manifest.blobs.map((digest) => ({ name: layout.blobEntry(digest), digest })),
  ];
  for (const { name, digest } of expected) {
    const hash = createHash('sha256');
    for await (const chunk of await read(name)) hash.update(chunk);
    if (hash.digest('hex') !== digest) throw new Error(`${name} does not match its checksum`);
  }
  return { manifest, read };
}

/** Reads the whole file and checks every checksum before it calls `work`. */
export async function withVerifiedBackup<T>(
  file: string,
  work: (backup: Backup) => Promise<T>,
): Promise<T> {
  const refuse = (error: unknown): never => {
    if (isRefusal(error)) throw error;
    if (errorCode(error) === 'ENOENT') throw new Refusal('not_found', `There is no file ${file}.`);
    throw new Refusal(
      'invalid',
      `${file} is damaged or is not a Faultline backup, so nothing was restored: ${errorMessage(error)}`,
    );
  };
  const zip = await yauzl.openPromise(file, { autoClose: false }).catch(refuse);
  try {
    return await work(await verify(zip).catch(refuse));
  } finally {
    zip.close();
  }
}
