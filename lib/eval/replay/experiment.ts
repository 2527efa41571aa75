// What testing labels, searching and repairing have in common.
import type { ReportCell, ReportTable } from '@/lib/core/evaluation/tables';
import type { Label } from '@/lib/core/labels/label';
import type { Tally } from '@/lib/core/replay/effect';
import { applyCorrection, maskedRanges, replayId } from '@/lib/formats/release/replay-line';
import type { Predictions } from '../answers';
import type { Case } from '../corpus/cases';
import type { Attempts, Rerun, Start } from './starts';

export type Subject = Case & {
  /** The label that stands, if there is one. */
  label?: Label;
  /** The id that a release gave that label's correction, which masking does not change. */
  releasedId?: string;
  /** Every label of the run that is not a model's. */
  opinions: Label[];
};

export type ExperimentOptions = Attempts & {
  /** By method. */
  predictions: Record<string, Predictions>;
  /** How many of each method's ranked steps a search tries. */
  candidates: number;
};

/** Counts those of the reruns that have an outcome. */
export type Count = (reruns: Rerun[]) => Tally;

export type Experiment<Figures> = {
  reruns: Rerun[];
  /** Known before anything is run, and so said before. */
  warnings: string[];
  summarise(count: Count): { figures: Figures; tables: ReportTable[]; notes: string[] };
};

/** A label's correction beside the step that it replaces. Null if it has none that changes anything. */
export function correctedStarts(
  subject: Subject,
  label: Label,
): { corrected: Start; control: Start } | null {
  const { run } = subject;
  const { correction, assisted } = label;
  const applied = correction && applyCorrection(run.steps, correction);
  if (!correction || !applied) return null;
  const own = replayId(run.id, correction);
  const standing = subject.label?.correction;
  const replay = (standing && replayId(run.id, standing) === own && subject.releasedId) || own;
  const masked = (replay === own && maskedRanges(correction.text)) || undefined;
  const start = { run, step: correction.step, replay, masked, assisted };
  return {
    corrected: { ...start, arm: 'corrected', last: applied.corrected },
    control: { ...start, arm: 'control', last: applied.original },
  };
}

export function tallyCell({ succeeded, reruns }: Tally): ReportCell {
  return { text: `${succeeded} of ${reruns}`, exact: reruns ? succeeded / reruns : undefined };
}

/** Sources reuse their names for runs, so the start of the id goes with it. */
export function runCell({ run, sourceId }: { run: string; sourceId: string }): ReportCell {
  return { text: `${sourceId.slice(0, 40)} (${run.slice(0, 8)})` };
}
