import type { SourceFile } from '../format';

/** A neighbour's content. One that cannot be read is reported when its own turn comes. */
export async function recordsBeside(file: SourceFile | undefined): Promise<unknown[]> {
  return (await file?.records().catch(() => undefined)) ?? [];
}

/** Works something out once for a folder, however many of its files ask. */
export function perFolder<T>(
  build: (files: SourceFile[]) => Promise<T>,
): (file: SourceFile) => Promise<T> {
  const built = new WeakMap<SourceFile, Promise<T>>();
  return async (file) => {
    const known = built.get(file);
    if (known) return known;
    const files = await file.list();
    const result = build(files);
    for (const each of [file, ...files]) built.set(each, result);
    return result;
  };
}
