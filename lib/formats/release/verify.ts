import { errorMessage } from '@/lib/core/errors';
import type { Manifest, ReleaseFile } from '@/lib/core/release/summary';
import { describeFile, jsonDocument } from './folder';
import { MANIFEST_FILE, manifestDigest, parseManifest } from './manifest';
import { readManifestBytes, withReleaseFiles, type ReleaseFiles } from './read';

export interface Verification {
  manifest: Manifest;
  problems: { path: string; problem: string }[];
}

/** What a file manager, Git or the Hugging Face client leaves in a folder. */
const CLUTTER = /^(\.git\/|\.cache\/|\.gitattributes$)|(^|\/)(\.DS_Store|Thumbs\.db)$/;

async function problemWith(files: ReleaseFiles, listed: ReleaseFile): Promise<string | null> {
  try {
    const { bytes, sha256 } = await describeFile(await files.open(listed.path), listed.path);
    if (bytes !== listed.bytes) return `changed: ${bytes} bytes, expected ${listed.bytes}`;
    return sha256 === listed.sha256 ? null : 'changed: its SHA-256 differs';
  } catch (error) {
    return `unreadable: ${errorMessage(error)}`;
  }
}

/** Checks every byte of a release in a folder or a zip archive, those of the manifest included. */
export function verifyRelease(place: string): Promise<Verification> {
  return withReleaseFiles(place, verifyFiles);
}

export async function verifyFiles(files: ReleaseFiles): Promise<Verification> {
  const bytes = await readManifestBytes(files);
  const manifest = parseManifest(bytes.toString());
  const problems: Verification['problems'] = [];

  const written = JSON.parse(bytes.toString()) as object;
  const sameLayout = bytes.equals(Buffer.from(jsonDocument(written)));
  if (!sameLayout || manifestDigest(written) !== manifest.digest) {
    problems.push({ path: MANIFEST_FILE, problem: 'changed: it does not match its own digest' });
  }

  const unlisted = new Set<string>();
  for (const path of await files.list()) {
    if (unlisted.has(path)) problems.push({ path, problem: 'in the archive twice' });
    unlisted.add(path);
  }
  unlisted.delete(MANIFEST_FILE);
  for (const file of manifest.files) {
    const problem = unlisted.delete(file.path) ? await problemWith(files, file) : 'missing';
    if (problem) problems.push({ path: file.path, problem });
  }
  for (const path of unlisted) {
    if (!CLUTTER.test(path)) problems.push({ path, problem: 'not in the manifest' });
  }
  return { manifest, problems };
}
