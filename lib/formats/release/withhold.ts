import type { Label } from '@/lib/core/labels/label';
import type { ReleaseEntry } from './input';

/** Applies `change` to the final label, each review and each ruling. */
export function mapLabels(
  entry: ReleaseEntry,
  change: <T extends Label>(label: T) => T,
): ReleaseEntry {
  return {
    ...entry,
    final: entry.final && change(entry.final),
    reviews: entry.reviews.map(change),
    rulings: entry.rulings.map(change),
  };
}

/** The entry with nothing of its trace: quotations and corrections are the trace's text too. */
export function withholdTrace(entry: ReleaseEntry): ReleaseEntry {
  const { id, sourceId, taskId, trial, benchmark, model, outcome, source } = entry.run;
  const run = { id, sourceId, task: '', taskId, trial, benchmark, model, outcome, source };
  return mapLabels({ ...entry, run: { ...run, steps: [] } }, (label) => ({
    ...label,
    correction: undefined,
    findings: label.findings.map((finding) => ({ ...finding, evidence: undefined })),
  }));
}
