// What the reruns that a project has stored say of a label, and of the steps of one run.
import { z } from 'zod';
import { replayEffect, searchVerdict, type Tally } from './effect';

export const tallySchema = z.object({ succeeded: z.number(), reruns: z.number() });

export const labelVerdictSchema = z.enum(['confirmed', 'not_confirmed', 'no_control', 'not_tried']);
export type LabelVerdict = z.infer<typeof labelVerdictSchema>;

export const VERDICT_NAMES: Record<LabelVerdict, string> = {
  confirmed: 'Confirmed',
  not_confirmed: 'Not confirmed',
  no_control: 'No control yet',
  not_tried: 'Not tried',
};

export function labelVerdict(corrected: Tally, control: Tally): LabelVerdict {
  if (!corrected.reruns) return 'not_tried';
  if (!control.reruns) return 'no_control';
  return replayEffect(corrected, control).verdict === 'confirmed' ? 'confirmed' : 'not_confirmed';
}

/** Even the best outcomes of so few reruns would not confirm a label. */
export function tooFewToConfirm(corrected: Tally, control: Tally): boolean {
  const best = { ...corrected, succeeded: corrected.reruns };
  return labelVerdict(best, { ...control, succeeded: 0 }) === 'not_confirmed';
}

export const triedStepSchema = z.object({
  step: z.number(),
  /** The final label's correction, any other correction, or the agent's deciding the step afresh. */
  change: z.enum(['final', 'correction', 'afresh']),
  /** The start of the correction's text. */
  text: z.string().nullable(),
  changed: tallySchema,
  control: tallySchema,
  verdict: labelVerdictSchema,
});
export type TriedStep = z.infer<typeof triedStepSchema>;

/**
 * The final label keeps the verdict that it has in the list of replays. The other changes are tested
 * together, as in a search, since one of many can do well by luck.
 */
export function withVerdicts(tried: Omit<TriedStep, 'verdict'>[]): TriedStep[] {
  const searched = tried.filter(({ change, control }) => change !== 'final' && control.reruns > 0);
  const { contrasts } = searchVerdict(searched);
  return tried.map((each) => {
    const tested = contrasts[searched.indexOf(each)];
    if (!tested) return { ...each, verdict: labelVerdict(each.changed, each.control) };
    return { ...each, verdict: tested.confirmed ? 'confirmed' : 'not_confirmed' };
  });
}
