import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { pack } from 'tar-stream';
import { groupBy } from '@/lib/core/group-by';
import { ownClassName } from '@/lib/core/labels/compare-classes';
import type { Finding } from '@/lib/core/labels/finding';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { stepText } from '@/lib/core/trace/text';
import type { FolderWriter } from '@/lib/formats/release/folder';
import { bytesOf, jsonChunks } from '@/lib/formats/release/json-text';
import { mayReshare, type Exporter, type ReleaseEntry } from './input';

type Layout = (entry: ReleaseEntry, stepRefs: string[]) => object | null;

/** Who&When has one step a run, counted from 0 and written as text. */
export const whoAndWhenLayout: Layout = ({ run, placement, final }) => {
  const step = final?.verdict === 'decisive' ? final.steps[0] : undefined;
  if (!final || !step) return null;
  return {
    is_correct: run.outcome === 'succeeded',
    question_ID: placement.taskId,
    ...(mayReshare(run.source) && {
      question: run.task,
      ground_truth: run.reference ?? '',
      // Its two subsets name the actor in different fields.
      history: run.steps.map((s) => ({ content: stepText(s), role: s.actor, name: s.actor })),
    }),
    mistake_agent: final.actor ?? run.steps[step - 1]?.actor ?? '',
    mistake_step: String(step - 1),
    mistake_reason: final.reason ?? final.shouldHave ?? '',
    assisted: final.assisted ?? false,
  };
};

/** TRAIL lists errors by span id. A marked step with no finding of its own becomes one. */
export const trailLayout =
  (taxonomies: Taxonomy[]): Layout =>
  ({ run, final }, stepRefs) => {
    if (!final) return null;
    const marks = final.steps
      .filter((step) => !final.findings.some((finding) => finding.step === step))
      .map((step): Finding => ({
        step,
        category: final.failureClass,
        impact: 'high',
        description: final.reason ?? final.shouldHave,
      }));
    const errors = [...marks, ...final.findings].map((finding) => ({
      category:
        finding.sourceCategory ??
        ownClassName({ failureClass: finding.category, taxonomy: final.taxonomy }, taxonomies) ??
        '',
      location: stepRefs[finding.step - 1],
      evidence: (finding.evidence ?? []).map(({ quote }) => quote).join('\n'),
      description: finding.description ?? '',
      impact: finding.impact?.toUpperCase() ?? '',
    }));
    // TRAIL's script gives the wrong category to every error that follows one with none.
    errors.sort((a, b) => Number(!a.category) - Number(!b.category));
    const scores = final.scores ? [final.scores] : [];
    return {
      trace_id: run.sourceId,
      errors,
      scores,
      assisted: final.assisted ?? false,
      run: run.id,
    };
  };

/** A run's file in an archive, without the extension. */
type Namer = (run: ReleaseEntry['run']) => string;

/** Whether it can be a file's name on Linux, macOS and Windows. */
function isSafeName(name: string): boolean {
  return (
    /^[\p{L}\p{N}_][\p{L}\p{N}_ .,+@=#-]*$/u.test(name) &&
    !/^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/i.test(name) &&
    Buffer.byteLength(name) <= 200
  );
}

/**
 * TRAIL's script pairs a label with the prediction of the same file name, which is the trace id.
 * Where runs share an id none takes it, since one could be scored against another's prediction.
 */
export function byTraceId(labelledSourceIds: string[]): Namer {
  const folded = (id: string): string => id.normalize().toLowerCase();
  const sharing = groupBy(labelledSourceIds, folded);
  return ({ id, sourceId }) =>
    isSafeName(sourceId) && sharing.get(folded(sourceId))?.length === 1 ? sourceId : `run~${id}`;
}

/** Both layouts have one file for each run. They go in a tar, whose times are fixed to keep its bytes. */
export async function layoutExporter(
  folder: FolderWriter,
  name: string,
  layout: Layout,
  fileName: Namer = (run) => run.id,
): Promise<Exporter> {
  const archive = pack();
  const written = pipeline(archive, createWriteStream(await folder.prepare(`exports/${name}.tar`)));
  // A failed write is reported by the next entry, or by `close`.
  written.catch(() => undefined);
  return {
    async add(entry, stepRefs) {
      const record = layout(entry, stepRefs);
      if (!record) return;
      if (archive.destroyed) await written;
      const file = `${name}/${entry.placement.split}/${fileName(entry.run)}.json`;
      const content = bytesOf(jsonChunks(record, '  ', '\n'));
      await new Promise<void>((resolve, reject) => {
        archive.entry({ name: file, mtime: new Date(0) }, content, (error) =>
          error ? reject(error) : resolve(),
        );
      });
    },
    async close() {
      archive.finalize();
      await written;
    },
  };
}
