import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';

const entrySchema = z.object({ version: z.literal(1), reply: z.string() });

/** The stored reply to a request, or else a fresh one, which is then stored. */
export async function cachedReply(
  folder: string | undefined,
  request: unknown,
  fetchReply: () => Promise<string>,
): Promise<{ reply: string; hit: boolean }> {
  if (!folder) return { reply: await fetchReply(), hit: false };
  const digest = createHash('sha256').update(JSON.stringify(request)).digest('hex');
  const file = path.join(folder, digest.slice(0, 2), `${digest}.json`);
  // A missing or damaged entry only costs the request again.
  const stored = await readFile(file, 'utf8')
    .then((text) => entrySchema.parse(JSON.parse(text)))
    .catch(() => null);
  if (stored) return { reply: stored.reply, hit: true };

  await mkdir(path.dirname(file), { recursive: true });
  const reply = await fetchReply();
  const partial = `${file}.${randomUUID()}`;
  await writeFile(partial, JSON.stringify({ version: 1, reply }));
  await rename(partial, file);
  return { reply, hit: false };
}
