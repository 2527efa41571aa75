import type { Label } from '@/lib/core/labels/label';
import type { ReleaseEntry } from '../writer/input';
import { copiedPassageRemover } from './copied-passages';
import { mapText, textsOf } from './map-text';

const ANSWERS = new Set(['reference', 'finalAnswer', 'expected', 'actual']);

/** Fields of a label that name a party or a class, which the trace may well name too. */
const NAMING = new Set(['source', 'actor', 'sourceClass', 'category', 'sourceCategory', '']);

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

/**
 * The entry with nothing of its trace. Quotations and corrections are the trace's text too, and so
 * is what a reviewer copied into a description or a rationale.
 */
export function withholdTrace(entry: ReleaseEntry): ReleaseEntry {
  const { id, sourceId, taskId, trial, benchmark, model, outcome, source, ...trace } = entry.run;
  const run = { id, sourceId, task: '', taskId, trial, benchmark, model, outcome, source };
  const bare = mapLabels({ ...entry, run: { ...run, steps: [] } }, (label) => ({
    ...label,
    correction: undefined,
    findings: label.findings.map((finding) => ({ ...finding, evidence: undefined })),
  }));
  if (!bare.final) return bare;
  const removeCopied = copiedPassageRemover(textsOf(trace), textsOf(trace, ANSWERS));
  return mapLabels(bare, (label) =>
    mapText(label, (text, key) => (NAMING.has(key) ? text : removeCopied(text))),
  );
}
