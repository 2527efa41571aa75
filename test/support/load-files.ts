import { Readable } from 'node:stream';
import { loadRuns, type Entry, type Loaded, type LoadOptions } from '@/lib/formats';

/** Files in memory. Text and bytes are taken as they are, and anything else is saved as JSON. */
export function memoryFiles(files: Record<string, unknown>): Entry[] {
  return Object.entries(files).map(([path, content]) => {
    const bytes =
      content instanceof Uint8Array
        ? Buffer.from(content)
        : Buffer.from(typeof content === 'string' ? content : JSON.stringify(content));
    return { path, size: bytes.length, open: () => Readable.from([bytes]) };
  });
}

export function loadFiles(files: Record<string, unknown>, options?: LoadOptions): Promise<Loaded> {
  return loadRuns(memoryFiles(files), options);
}

export function jsonLines(records: unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}
