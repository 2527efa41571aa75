import { z } from 'zod';
import { errorMessage, Refusal } from '@/lib/core/errors';
import {
  manifestSchema,
  RELEASE_FORMAT,
  RELEASE_FORMAT_VERSION,
  type Manifest,
  type ReleaseFile,
} from '@/lib/core/release/summary';
import type { SourceFile } from '../format';
import { describeError } from '../pipeline/problem';
import { isObject } from '../shared/values';
import { sha256 } from './folder';

export const MANIFEST_FILE = 'manifest.json';

/** The SHA-256 of the manifest as compact JSON, in its own key order, without `digest`. */
export function manifestDigest(manifest: object): string {
  return sha256(JSON.stringify({ ...manifest, digest: undefined }));
}

export function dataDigest(files: ReleaseFile[]): string {
  return sha256(files.map((file) => `${file.sha256}  ${file.path}\n`).join(''));
}

const headerSchema = z.object({ format: z.literal(RELEASE_FORMAT), formatVersion: z.number() });

function staysInside(file: string): boolean {
  return file.split('/').every((part) => /^[^\\:\0]+$/.test(part) && !/^\.\.?$/.test(part));
}

export function parseManifest(text: string): Manifest {
  const refuse = (why: string): Refusal => new Refusal('invalid', `${MANIFEST_FILE} ${why}`);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw refuse(`is not JSON: ${errorMessage(error)}`);
  }
  const header = headerSchema.safeParse(json);
  if (!header.success) throw refuse('is not the manifest of a Faultline release.');
  if (header.data.formatVersion > RELEASE_FORMAT_VERSION) {
    throw refuse(`has format version ${header.data.formatVersion}. Upgrade Faultline to read it.`);
  }
  const parsed = manifestSchema.safeParse(json);
  if (!parsed.success) throw refuse(`is damaged: ${describeError(parsed.error)}`);
  const outside = parsed.data.files.find((file) => !staysInside(file.path));
  if (outside) throw refuse(`lists a path outside the release: ${outside.path}`);
  return parsed.data;
}

const DERIVED_FILE =
  /^((labels|reviews|rulings|splits)\.jsonl|(manifest|croissant|taxonomies)\.json|(README|LICENSE|guideline)\.md)$/;
const DERIVED_FOLDERS = ['data', 'exports', 'schema', 'training'];

export const RELEASE_RUNS = "A release's runs and labels are read from its runs.jsonl.";

/** A row of a release's Parquet files. Read as a run, it would lose its label and its source's terms. */
export function isReleaseRow(row: unknown): boolean {
  return isObject(row) && ['step_count', 'may_train', 'withheld'].every((column) => column in row);
}

/** In a release, runs.jsonl holds everything. Importing the files that repeat it would double it. */
export async function isReleaseExtra(file: SourceFile): Promise<boolean> {
  const depth = DERIVED_FILE.test(file.name)
    ? 0
    : file.folders.findIndex((folder) => DERIVED_FOLDERS.includes(folder)) + 1 || null;
  if (depth === null) return false;
  for (const name of [MANIFEST_FILE, 'runs.jsonl', 'labels.jsonl']) {
    if (!(await file.beside('../'.repeat(depth) + name))) return false;
  }
  return true;
}
