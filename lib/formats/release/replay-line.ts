import type { Correction } from '@/lib/core/labels/answer';
import type { Label } from '@/lib/core/labels/label';
import type { Run } from '@/lib/core/trace/run';
import type { Part, Step } from '@/lib/core/trace/step';
import { partText } from '@/lib/core/trace/text';
import { sha256 } from './folder';

/** The correction of a decisive label, if it rewrites the decisive step. */
export function decisiveCorrection(label: Label | null): Correction | null {
  const correction = label?.verdict === 'decisive' ? label.correction : undefined;
  return correction && correction.step === label?.steps[0] ? correction : null;
}

/** Names a run with one particular correction, so that an outcome is never credited to a later, different correction. */
export function replayId(run: string, { step, part, text }: Correction): string {
  return `${run}-${sha256(JSON.stringify([step, part, text])).slice(0, 12)}`;
}

/** Where a release masked a text, as ranges of code points such as `4-9 20-31`. Empty if nowhere. */
export function maskedRanges(text: string): string {
  let end = 0;
  return (text.match(/█+|[^█]+/gu) ?? [])
    .flatMap((piece) => {
      const start = end;
      end += [...piece].length;
      return piece.startsWith('█') ? `${start}-${end}` : [];
    })
    .join(' ');
}

/** The id that a correction has in a release which masks those ranges of it. */
export function maskedReplayId(run: string, correction: Correction, ranges: string): string {
  const letters = [...correction.text];
  for (const [, start, end] of ranges.matchAll(/(\d+)-(\d+)/g)) {
    letters.fill('█', Number(start), Number(end));
  }
  return replayId(run, { ...correction, text: letters.join('') });
}

interface CorrectedRun {
  /** The steps before the decisive one. */
  before: Step[];
  original: Step;
  corrected: Step;
}

/** Null when the correction does not fit the run or changes nothing. */
export function applyCorrection(steps: Step[], correction: Correction): CorrectedRun | null {
  const step = steps[correction.step - 1];
  const target = step?.parts[correction.part];
  if (!step || !target || target.type === 'image' || partText(target) === correction.text) {
    return null;
  }
  // What the environment answered to the original action would not have followed the new one.
  const stale = step.parts.findIndex(
    (part, index) =>
      index > correction.part && target.type !== 'tool_result' && part.type === 'tool_result',
  );
  const parts = stale < 0 ? step.parts : step.parts.slice(0, stale);
  const rewritten: Part =
    target.type === 'tool_call'
      ? { ...target, arguments: correction.text }
      : { ...target, text: correction.text };
  if (rewritten.type === 'tool_result') delete rewritten.isError;
  const { usage: _usage, pointer: _pointer, ...content } = step;
  return {
    before: steps.slice(0, correction.step - 1),
    original: { ...step, parts },
    // The corrected step was never run, so it took no time and clicked nowhere.
    corrected: { ...content, error: false, parts: parts.with(correction.part, rewritten) },
  };
}

type ReplayContext = { run: string } & Pick<
  Run,
  'sourceId' | 'task' | 'taskId' | 'trial' | 'benchmark' | 'model' | 'agent' | 'versions' | 'tools'
>;

/** What a harness is told of a run, field by field, so that no label or reference is among it. */
export function replayContext(run: Omit<Run, 'labels'>): ReplayContext {
  const { id, sourceId, task, taskId, trial, benchmark, model, agent, versions, tools } = run;
  return { run: id, sourceId, task, taskId, trial, benchmark, model, agent, versions, tools };
}

type Labelled = { run: Omit<Run, 'labels'>; final: Label | null };

/**
 * A run up to its decisive step, corrected, with what a harness needs to carry on from there. Its
 * id comes from the correction before masking, so that outcomes of a masked replay still match.
 * The `control` arm has that step unchanged.
 */
export function replayLine(
  original: Labelled,
  { run, final }: Labelled,
  arm?: 'corrected' | 'control',
): object | null {
  const [stored, correction] = [decisiveCorrection(original.final), decisiveCorrection(final)];
  const applied = correction && applyCorrection(run.steps, correction);
  if (!stored || !correction || !applied) return null;
  return {
    formatVersion: 1,
    replay: replayId(run.id, stored),
    ...replayContext(run),
    step: correction.step,
    assisted: final?.assisted ?? false,
    ...(arm && { arm }),
    steps: [...applied.before, arm === 'control' ? applied.original : applied.corrected],
  };
}
