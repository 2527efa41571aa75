import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';

const entrySchema = z.object({
  version: z.literal(1),
  reply: z.string(),
  /** What the reply took to get. Earlier versions did not keep it. */
  price: z.object({ tokens: z.number(), seconds: z.number() }).optional(),
});
type Stored = Omit<z.infer<typeof entrySchema>, 'version'>;

type CacheEntry = {
  read(): Promise<Stored | undefined>;
  write(stored: Stored): Promise<void>;
};

/** The place on disk for the reply to one request. With no folder it keeps nothing. */
export function cacheEntry(folder: string | undefined, request: unknown): CacheEntry {
  const digest = createHash('sha256').update(JSON.stringify(request)).digest('hex');
  const file = folder && path.join(folder, digest.slice(0, 2), `${digest}.json`);
  return {
    async read() {
      if (!file) return undefined;
      // A folder that cannot be made fails here, before a reply has been paid for.
      await mkdir(path.dirname(file), { recursive: true });
      // A missing or damaged entry only costs the request again.
      return readFile(file, 'utf8')
        .then((text) => entrySchema.parse(JSON.parse(text)))
        .catch(() => undefined);
    },
    async write(stored) {
      if (!file) return;
      const partial = `${file}.${randomUUID()}`;
      await writeFile(partial, JSON.stringify({ version: 1, ...stored }));
      await rename(partial, file);
    },
  };
}
