// A turn is one decision of an agent, with the bookkeeping that led to it and what came back. The
// rules look only at who speaks and at the kinds of a step's parts, so they hold for any framework.
import type { Part, Step } from '../trace/step';
import { indexFrom } from './visible-steps';

/** All that the rules need of a step, so that a long run need not be held in memory. */
export interface StepShape {
  number: number;
  actor: string;
  /**
   * `input` is anything that no agent wrote. A `note` is only thought, `words` call no tool, a
   * `call` comes without words, and an `action` has both.
   */
  kind: 'input' | 'note' | 'words' | 'call' | 'action';
  /** The step holds a result, or the screenshot that followed its call. */
  holdsResult: boolean;
}

/** An agent that is never answered would otherwise make one turn of a whole run. */
const MOST_UNANSWERED = 16;

export function shapeOf({ number, actor, role, parts }: Step): StepShape {
  const has = (type: Part['type']): boolean => parts.some((part) => part.type === type);
  const speaks = parts.some((part) => part.type === 'text' && /\S/.test(part.text));
  const holdsResult = has('tool_result') || (has('tool_call') && has('image'));
  const kind = (): StepShape['kind'] => {
    if (role !== 'agent') return 'input';
    if (has('tool_call')) return speaks ? 'action' : 'call';
    if (speaks) return 'words';
    if (holdsResult) return 'input';
    return has('thought') ? 'note' : 'words';
  };
  return { number, actor, kind: kind(), holdsResult };
}

/** The calls from `index` on were made together with the one before: their results come together. */
function isParallelCall(shapes: readonly StepShape[], index: number): boolean {
  const ahead = shapes.slice(index, index + MOST_UNANSWERED + 2);
  const end = ahead.findIndex(({ kind, holdsResult }) => kind !== 'call' || holdsResult);
  const results = end > 0 ? ahead.slice(end, end + 2) : [];
  return results.filter(({ kind, holdsResult }) => kind === 'input' && holdsResult).length === 2;
}

/** Whether an agent's step belongs to the turn that began at `start`. */
function continuesTurn(shapes: readonly StepShape[], start: number, index: number): boolean {
  const [first, last, step] = [shapes[start], shapes[index - 1], shapes[index]];
  if (!first || !last || !step) return false;
  const answered = last.kind === 'input' || last.holdsResult || last.actor !== first.actor;
  if (answered || index - start >= MOST_UNANSWERED) return false;
  if (last.kind === 'call' || last.kind === 'action') {
    return step.actor === first.actor && isParallelCall(shapes, index);
  }
  if (step.actor === first.actor) {
    // Words straight after words are a new reply of the model.
    return last.kind === 'note' || step.kind === 'note' || step.kind === 'call';
  }
  // An agent that deliberates and then gives the floor away has delegated, and plain words from the
  // other are its result. Among peers who only talk, each message is a decision.
  return step.kind === 'words' && shapes.slice(start, index).some(({ kind }) => kind === 'note');
}

export function turnStartsOfShapes(shapes: readonly StepShape[]): number[] {
  const starts: number[] = [];
  let start = 0;
  for (const [index, { number, kind }] of shapes.entries()) {
    if (index > 0 && (kind === 'input' || continuesTurn(shapes, start, index))) continue;
    start = index;
    starts.push(number);
  }
  return starts;
}

/** The number of the first step of each turn. What comes before any agent acts is a turn too. */
export function turnStarts(steps: readonly Step[]): number[] {
  return turnStartsOfShapes(steps.map(shapeOf));
}

/** The turn that holds a step, counted from 1. It is 0 when there are no `starts`. */
export function turnOf(starts: readonly number[], step: number): number {
  return indexFrom(starts, step + 1);
}
