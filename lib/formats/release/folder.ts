import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { appendFile, mkdir, readdir } from 'node:fs/promises';
import path from 'node:path';
import type { Readable } from 'node:stream';
import type { ReleaseFile } from '@/lib/core/release/summary';
import { escapeLineBreaks, jsonLineChunks } from './json-text';

const FLUSH_AT = 512 * 1024;

/** Appends to files under one folder, in few writes. A file exists once something is added to it. */
export class FolderWriter {
  private readonly pending = new Map<string, string>();

  constructor(readonly root: string) {}

  /** The full path of a file, with its folder made. */
  async prepare(file: string): Promise<string> {
    const target = path.join(this.root, file);
    await mkdir(path.dirname(target), { recursive: true });
    return target;
  }

  async text(file: string, text: string): Promise<void> {
    const pending = (this.pending.get(file) ?? '') + text;
    this.pending.set(file, pending);
    if (pending.length >= FLUSH_AT) await this.flush();
  }

  async line(file: string, value: unknown): Promise<void> {
    for (const chunk of jsonLineChunks(value)) await this.text(file, chunk);
  }

  json(file: string, value: unknown): Promise<void> {
    return this.text(file, jsonDocument(value));
  }

  async flush(): Promise<void> {
    for (const [file, text] of this.pending) await appendFile(await this.prepare(file), text);
    this.pending.clear();
  }
}

export function jsonLine(value: unknown): string {
  return `${escapeLineBreaks(JSON.stringify(value))}\n`;
}

export function jsonDocument(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** Every file under `root` as a sorted relative path with forward slashes. */
export async function listFiles(root: string, under = ''): Promise<string[]> {
  const found: string[][] = [];
  for (const entry of await readdir(path.join(root, under), { withFileTypes: true })) {
    const file = under + entry.name;
    found.push(entry.isDirectory() ? await listFiles(root, `${file}/`) : [file]);
  }
  return found.flat().sort();
}

/** The size and checksum of a file, which is read from `place`: a folder, or the file's own bytes. */
export async function describeFile(place: string | Readable, file: string): Promise<ReleaseFile> {
  const content = typeof place === 'string' ? createReadStream(path.join(place, file)) : place;
  const hash = createHash('sha256');
  let bytes = 0;
  for await (const chunk of content) {
    hash.update(chunk);
    bytes += chunk.length;
  }
  return { path: file, bytes, sha256: hash.digest('hex') };
}
