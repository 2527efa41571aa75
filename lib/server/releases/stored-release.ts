import { Refusal } from '@/lib/core/errors';
import { manifestSchema, type Manifest, type ReleaseFile } from '@/lib/core/release/summary';
import type { OpenRelease } from '@/lib/formats/release/read';
import { readBlob } from '../platform/blobs';
import type { ProjectContext } from '../platform/context';
import type { Row } from '../platform/db';

/** By name or by id. */
export async function findRelease(
  { db, project }: Pick<ProjectContext, 'db' | 'project'>,
  release: string,
): Promise<Row.Release> {
  const row = await db.release.findFirst({
    where: { projectId: project.id, OR: [{ id: release }, { name: release }] },
  });
  if (!row) throw new Refusal('not_found', `This project has no release "${release}".`);
  return row;
}

type Stored = Pick<Row.Release, 'name' | 'manifest' | 'withdrawnAt'>;

/** As stored, its files include manifest.json itself, and each one's SHA-256 names its blob. */
export function recordedManifest({ name, manifest }: Stored): Manifest {
  if (!manifest) throw new Refusal('conflict', `Release "${name}" is not finished.`);
  return manifestSchema.parse(manifest);
}

/** The manifest of a release whose files may be given out or evaluated. */
export function storedManifest(row: Stored): Manifest {
  if (row.withdrawnAt) {
    throw new Refusal(
      'conflict',
      `Release "${row.name}" was withdrawn. Use another release, or cut a new one.`,
    );
  }
  return recordedManifest(row);
}

export function findFile(manifest: Manifest, path: string): ReleaseFile {
  const file = manifest.files.find((each) => each.path === path);
  if (!file) throw new Refusal('not_found', `Release "${manifest.name}" has no file ${path}.`);
  return file;
}

export function openManifest(manifest: Manifest): OpenRelease {
  return { manifest, open: async (path) => readBlob(findFile(manifest, path).sha256) };
}

export function openRelease(row: Stored): OpenRelease {
  return openManifest(storedManifest(row));
}
