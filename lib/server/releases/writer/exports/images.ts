import { writeFile } from 'node:fs/promises';
import type { FolderWriter } from '@/lib/formats/release/folder';
import type { ReleaseInput } from '../input';
import type { Exporter } from './exporter';

const EXTENSIONS = new Map([
  ['image/png', 'png'],
  ['image/jpeg', 'jpg'],
  ['image/gif', 'gif'],
  ['image/webp', 'webp'],
]);

export function imagesExporter(
  folder: FolderWriter,
  image: ReleaseInput['image'],
): Exporter & { written: Set<string>; missing: Set<string> } {
  const [written, missing] = [new Set<string>(), new Set<string>()];
  return {
    written,
    missing,
    async add({ run }) {
      for (const part of run.steps.flatMap((step) => step.parts)) {
        if (part.type !== 'image' || !part.digest) continue;
        const file = `images/${part.digest}.${EXTENSIONS.get(part.mediaType ?? '') ?? 'bin'}`;
        if (written.has(file) || missing.has(file)) continue;
        const bytes = /^[0-9a-f]{64}$/.test(part.digest) ? await image(part.digest) : null;
        if (bytes) await writeFile(await folder.prepare(file), bytes);
        (bytes ? written : missing).add(file);
      }
    },
  };
}
