import type { SourceFile } from '../format';
import { MANIFEST_FILE } from './manifest';

const DERIVED_FILE =
  /^((labels|reviews|rulings|splits)\.jsonl|(manifest|croissant|taxonomies)\.json|(README|guideline)\.md)$/;
const DERIVED_FOLDERS = ['data', 'exports', 'schema', 'training'];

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
