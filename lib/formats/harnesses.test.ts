import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { runSchema } from '@/lib/core/trace/run';
import { GOLD, SAMPLES, SECRET } from '@/test/fixtures/harnesses/samples';
import { jsonLines, loadFiles } from '@/test/support/load-files';
import { onlyRun } from '@/test/support/outline';

/** What JavaScript says when a reader trusts a shape that it has not checked. */
const CRASH =
  /cannot read prop|is not a function|is not iterable|cannot (use|convert|destructure)|call stack/i;

/** Each place in parsed JSON, as its holder and its key. */
function places(value: unknown): [object, string][] {
  if (typeof value !== 'object' || value === null || value instanceof Uint8Array) return [];
  return Object.entries(value).flatMap(([key, item]) => [
    [value, key] as [object, string],
    ...places(item),
  ]);
}

function damaged(files: Record<string, unknown>, edits: [number, unknown][]) {
  const parsed = Object.entries(files).map(([path, content]) => ({
    path,
    content:
      typeof content === 'string'
        ? content
            .trim()
            .split('\n')
            .map((line): unknown => JSON.parse(line))
        : structuredClone(content),
  }));
  const all = parsed.flatMap(({ content }) => places(content));
  for (const [place, value] of edits) Reflect.set(...all[place % all.length]!, value);
  return Object.fromEntries(
    parsed.map(({ path, content }) => [
      path,
      Array.isArray(content) ? jsonLines(content) : content,
    ]),
  );
}

const junk = fc.oneof(
  fc.constantFrom<unknown>(undefined, null, '', '../..', '__proto__', -1, true, [], [null], {}, [
    {},
  ]),
  fc.jsonValue({ maxDepth: 2 }),
);

describe.each(Object.entries(SAMPLES))('%s', (format, files) => {
  it('is detected by content, and shows neither a key nor the reference', async () => {
    const { reference: _reference, grading, ...run } = await onlyRun(files);
    expect(run.source.format).toBe(format);
    expect(JSON.stringify([run, grading])).not.toContain(SECRET);
    expect(JSON.stringify(run)).not.toContain(GOLD);
  });

  it('reads the same with extensions in capitals', async () => {
    const renamed = Object.entries(files).map(([path, content]) => [
      path.replace(/\.jsonl?$/, (extension) => extension.toUpperCase()),
      content,
    ]);
    expect(await onlyRun(Object.fromEntries(renamed))).toEqual(await onlyRun(files));
  });

  it('gives valid runs or a reason, whichever values are damaged', async () => {
    const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), junk), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(edits, async (each) => {
      const { runs, rejected, warnings } = await loadFiles(damaged(files, each));
      expect(runs.length + rejected.length + warnings.length).toBeGreaterThan(0);
      for (const run of runs) runSchema.parse(run);
      for (const { message } of rejected) expect(message).not.toMatch(CRASH);
    });
    await fc.assert(property, { seed: 4, numRuns: 100 });
  });
});
