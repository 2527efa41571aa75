import type { Part, Step } from '../trace/step';
import { partText } from '../trace/text';
import { countPoints, slicePoints } from './code-points';

/** Code points in one page of a part. The browser never lays out more of a part at once. */
export const PAGE_LENGTH = 30_000;
/** Once a step has sent this much, each further part sends only its opening. */
const STEP_BUDGET = 3 * PAGE_LENGTH;
const OPENING_LENGTH = 400;

export const BODY_WINDOW = 20;
export const OUTLINE_WINDOW = 2500;

/** A step whose huge parts are cut; `lengths` gives their whole lengths, by part index. */
export type CutStep = Step & { lengths?: Record<string, number> };

function withText(part: Part, text: string): Part {
  if (part.type === 'tool_call') return { ...part, arguments: text };
  return part.type === 'image' ? { ...part, ref: text } : { ...part, text };
}

export function cutStep(step: Step): CutStep {
  const lengths: Record<string, number> = {};
  let sent = 0;
  const parts = step.parts.map((part, index) => {
    const text = partText(part);
    const kept = slicePoints(text, 0, sent < STEP_BUDGET ? PAGE_LENGTH : OPENING_LENGTH);
    sent += kept.length;
    if (kept.length === text.length) return part;
    lengths[index] = countPoints(text);
    return withText(part, kept);
  });
  return Object.keys(lengths).length > 0 ? { ...step, parts, lengths } : step;
}

/** Pages count from 0. */
export function pageOf(text: string, page: number): string {
  return slicePoints(text, page * PAGE_LENGTH, (page + 1) * PAGE_LENGTH);
}
