import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { z } from 'zod';
import { labelSchema } from '@/lib/core/labels/label';
import type { FolderWriter } from '@/lib/formats/release/folder';
import { jsonChunks } from '@/lib/formats/release/json-text';
import { LINE_SCHEMAS } from '@/lib/formats/release/lines';
import { isStrict, mayReshare, type Exporter, type ReleaseEntry, type ReleaseInput } from './input';

/** A run is released with a task id even if it had none, and an import of it keeps that id. */
function traceDigest({ id, sourceId, task, ...rest }: ReleaseEntry['run'], taskId: string): string {
  const hash = createHash('sha256');
  for (const chunk of jsonChunks({ id, sourceId, task, taskId, ...rest })) hash.update(chunk);
  return hash.digest('hex').slice(0, 32);
}

/** The main files of a release. Parsing each line fixes its key order and drops any field not in the schema. */
export async function jsonLinesExporter(folder: FolderWriter): Promise<Exporter> {
  for (const [name, schema] of Object.entries(LINE_SCHEMAS)) {
    await folder.text(`${name}.jsonl`, '');
    await folder.json(`schema/${name}.schema.json`, {
      title: `One line of ${name}.jsonl in a Faultline release`,
      ...z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }),
    });
  }
  const write = (name: keyof typeof LINE_SCHEMAS, line: object): Promise<void> =>
    folder.line(`${name}.jsonl`, LINE_SCHEMAS[name].parse(line));

  return {
    async add({ run, placement, final, reviews, rulings, redacted }, stepRefs) {
      const strict = isStrict(final);
      const withheld = !mayReshare(run.source);
      const label = final && { ...final, kind: 'final', assisted: final.assisted ?? false };
      if (!withheld) {
        const labels = label ? [labelSchema.parse(label)] : [];
        const marks = { strict, redacted: redacted || undefined };
        await write('runs', { ...run, ...placement, labels, ...marks });
      }
      await write('splits', {
        run: run.id,
        sourceId: run.sourceId,
        source: run.source.name,
        ...placement,
        strict,
        stepCount: stepRefs.length,
        withheld,
        traceDigest: withheld ? undefined : traceDigest(run, placement.taskId),
      });
      if (label) await write('labels', { ...label, run: run.id, strict });
      for (const each of reviews) await write('reviews', { ...each, run: run.id, kind: 'review' });
      for (const each of rulings) await write('rulings', { ...each, run: run.id, kind: 'ruling' });
    },
  };
}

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
