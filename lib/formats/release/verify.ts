import type { Manifest } from '@/lib/core/release/summary';
import { describeFile, jsonDocument, listFiles } from './folder';
import { MANIFEST_FILE, manifestDigest, parseManifest, readManifestBytes } from './manifest';

export interface Verification {
  manifest: Manifest;
  problems: { path: string; problem: string }[];
}

/** What a file manager, Git or the Hugging Face client leaves in a folder. */
const CLUTTER = /^(\.git\/|\.cache\/|\.gitattributes$)|(^|\/)(\.DS_Store|Thumbs\.db)$/;

/** Checks every byte of a release, those of the manifest included. */
export async function verifyRelease(folder: string): Promise<Verification> {
  const bytes = await readManifestBytes(folder);
  const manifest = parseManifest(bytes.toString());
  const problems: Verification['problems'] = [];

  const written = JSON.parse(bytes.toString()) as object;
  const sameLayout = bytes.equals(Buffer.from(jsonDocument(written)));
  if (!sameLayout || manifestDigest(written) !== manifest.digest) {
    problems.push({ path: MANIFEST_FILE, problem: 'changed: it does not match its own digest' });
  }

  const unlisted = new Set(await listFiles(folder));
  unlisted.delete(MANIFEST_FILE);
  for (const { path, sha256, bytes: size } of manifest.files) {
    if (!unlisted.delete(path)) {
      problems.push({ path, problem: 'missing' });
      continue;
    }
    const found = await describeFile(folder, path);
    if (found.bytes !== size) {
      problems.push({ path, problem: `changed: ${found.bytes} bytes, expected ${size}` });
    } else if (found.sha256 !== sha256) {
      problems.push({ path, problem: 'changed: its SHA-256 differs' });
    }
  }
  for (const path of unlisted) {
    if (!CLUTTER.test(path)) problems.push({ path, problem: 'not in the manifest' });
  }
  return { manifest, problems };
}
