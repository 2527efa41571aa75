import path from 'node:path';
import type { Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import * as contracts from '@/lib/core/api/releases';
import type { ReleaseFile } from '@/lib/core/release/summary';
import { readBlob } from '../platform/blobs';
import { transaction } from '../platform/db';
import { operation } from '../platform/operation';
import { findFile, findRelease, storedManifest } from './stored-release';
import { openLabels } from './unblind-release';

async function* zip(folder: string, files: ReleaseFile[], mtime: Date): AsyncGenerator<Uint8Array> {
  const archive = new ZipFile();
  const output = archive.outputStream as Readable;
  const fail = (error: Error): void => void output.destroy(error);
  let reading: Readable | undefined;
  archive.on('error', fail);
  for (const file of files) {
    const compress = !/^images\/|\.parquet$/.test(file.path);
    archive.addReadStreamLazy(
      `${folder}/${file.path}`,
      { mtime, compress, size: file.bytes },
      (give) => {
        reading = readBlob(file.sha256).on('error', fail);
        give(null, reading);
      },
    );
  }
  archive.end();
  try {
    yield* output;
  } finally {
    reading?.destroy();
  }
}

export const downloadRelease = operation(contracts.downloadRelease, async (ctx, input) => {
  const release = await findRelease(ctx, input.release);
  const manifest = storedManifest(release);
  const file = input.path === undefined ? null : findFile(manifest, input.path);
  await transaction((db) => openLabels({ ...ctx, db }, release, input.unblind));

  if (file) {
    const fileName = path.posix.basename(file.path);
    return {
      fileName,
      mediaType: 'application/octet-stream',
      size: file.bytes,
      body: readBlob(file.sha256),
    };
  }
  // The slug is made from the project's name, which the release may have masked.
  const folder = `${manifest.project.includes('█') ? 'release' : ctx.project.slug}-${release.name}`;
  const body = zip(folder, manifest.files, release.createdAt);
  return { fileName: `${folder}.zip`, mediaType: 'application/zip', body };
});
