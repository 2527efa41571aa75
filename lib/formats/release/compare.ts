import { className } from '@/lib/core/labels/compare-classes';
import type { ComparedSide, Comparison, RunChange } from '@/lib/core/release/comparison';
import type { Manifest } from '@/lib/core/release/summary';
import { sha256 } from './folder';
import { labelChanges, type ReleasedLabel } from './label-changes';
import { labelLineSchema, splitLineSchema } from './lines';
import { readReleaseLines, releaseTaxonomies, type OpenRelease } from './read';

interface Outline {
  sourceId: string;
  side: ComparedSide;
  trace?: string;
  details?: string;
}

async function outlines(release: OpenRelease): Promise<Map<string, Outline>> {
  const runs = new Map<string, Outline>();
  for await (const line of readReleaseLines(release, 'splits.jsonl', splitLineSchema)) {
    const side = { split: line.split, verdict: null, steps: [] };
    runs.set(line.run, { sourceId: line.sourceId, side, trace: line.traceDigest });
  }
  const taxonomies = await releaseTaxonomies(release);
  for await (const line of readReleaseLines(release, 'labels.jsonl', labelLineSchema)) {
    const { run, verdict, steps, failureClass, ...details } = line;
    const outline = runs.get(run);
    if (!outline) continue;
    const named = { failureClass, className: className(line, taxonomies) };
    outline.side = { split: outline.side.split, verdict, steps, ...named };
    outline.details = sha256(JSON.stringify(details));
  }
  return runs;
}

function differences(a: Outline | undefined, b: Outline | undefined): RunChange['changes'] {
  if (!a || !b) return [a ? 'removed' : 'added'];
  const checks: [RunChange['changes'][number], boolean][] = [
    ['verdict', a.side.verdict !== b.side.verdict],
    ['steps', a.side.steps.join() !== b.side.steps.join()],
    ['class', a.side.failureClass !== b.side.failureClass],
    ['details', a.details !== b.details],
    ['split', a.side.split !== b.side.split],
    ['trace', a.trace !== b.trace],
  ];
  return checks.filter(([, differs]) => differs).map(([change]) => change);
}

async function labelsOf(release: OpenRelease, runs: Set<string>) {
  const taxonomies = await releaseTaxonomies(release);
  const labels = new Map<string, ReleasedLabel>();
  for await (const line of readReleaseLines(release, 'labels.jsonl', labelLineSchema)) {
    if (runs.has(line.run)) labels.set(line.run, { line, taxonomies });
  }
  return labels;
}

/** Reads the labels a second time, so that only those of changed runs are held in memory. */
async function withFields(from: OpenRelease, to: OpenRelease, changed: RunChange[]) {
  const ids = new Set(changed.map(({ run }) => run));
  const [earlier, later] = [await labelsOf(from, ids), await labelsOf(to, ids)];
  return changed.map((change) => {
    const { run, before, after } = change;
    const fields = labelChanges(earlier.get(run), later.get(run));
    if (before && after && before.split !== after.split) {
      fields.push({ field: 'split', name: 'Split', before: [before.split], after: [after.split] });
    }
    return { ...change, fields };
  });
}

function differingFiles(...manifests: [Manifest, Manifest]): string[] {
  const [a, b] = manifests.map(({ files }) => new Map(files.map((f) => [f.path, f.sha256])));
  const paths = new Set(manifests.flatMap(({ files }) => files.map((file) => file.path)));
  return [...paths].filter((path) => a?.get(path) !== b?.get(path)).sort();
}

/** What changed from one release to another. Reads no traces. */
export async function compareReleases(from: OpenRelease, to: OpenRelease): Promise<Comparison> {
  const [before, after] = [await outlines(from), await outlines(to)];
  const everyRun = new Map([...before, ...after]);
  const runs: RunChange[] = [];
  for (const [run, { sourceId }] of everyRun) {
    const [a, b] = [before.get(run), after.get(run)];
    const changes = differences(a, b);
    if (changes.length === 0) continue;
    runs.push({
      run,
      sourceId,
      changes,
      before: a?.side ?? null,
      after: b?.side ?? null,
      fields: [],
    });
  }
  const changed = runs.filter((change) => change.before && change.after);
  const removed = runs.filter((change) => !change.after);
  const added = runs.filter((change) => !change.before);
  return {
    from: from.manifest.name,
    to: to.manifest.name,
    sameData: from.manifest.dataDigest === to.manifest.dataDigest,
    added: added.length,
    removed: removed.length,
    changed: changed.length,
    unchanged: everyRun.size - runs.length,
    runs: [...(await withFields(from, to, changed)), ...removed, ...added],
    files: differingFiles(from.manifest, to.manifest),
  };
}
