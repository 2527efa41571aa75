import { diffArrays } from 'diff';
import type { Step } from '../trace/step';
import { summariseStep } from '../trace/summary';
import { stepText, stepTools } from '../trace/text';
import type { Comparison } from './schemas';
import { callsOf, fingerprint } from './fingerprint';

/** What alignment needs of a step. */
export interface Sketch {
  side: { number: number; actor: string; summary: string };
  /** Equal for steps that did the same, whatever was said around a call. */
  content: string;
  /** Equal for steps of one actor and tool. */
  kind: string;
  isCall: boolean;
  isAgent: boolean;
}

type Pair = [Sketch | undefined, Sketch | undefined];

/** Runs that differ by more than this are paired by position: the search is quadratic in it. */
const MOST_EDITS = 1500;

export function sketchStep(step: Step): Sketch {
  const calls = callsOf(step);
  const kind = `${step.role} ${stepTools(step).join(' ')}`;
  return {
    side: { number: step.number, actor: step.actor, summary: summariseStep(step) },
    content: `${kind} ${fingerprint(calls?.input ?? stepText(step))}`,
    kind: step.role === 'agent' && !calls ? `${kind} ${step.actor}` : kind,
    // Some harnesses give the model a tool whose only use is to think aloud.
    isCall: calls !== undefined && calls.names !== 'think',
    isAgent: step.role === 'agent',
  };
}

function byPosition(run: Sketch[], other: Sketch[]): Pair[] {
  return Array.from({ length: Math.max(run.length, other.length) }, (_, i) => [run[i], other[i]]);
}

function apart(run: Sketch[], other: Sketch[]): Pair[] {
  return [...byPosition(run, []), ...byPosition([], other)];
}

/** Pairs the steps whose keys match, and hands each gap between them to `fill`. */
function pairBy(
  key: 'content' | 'kind',
  run: Sketch[],
  other: Sketch[],
  fill: (run: Sketch[], other: Sketch[]) => Pair[],
): Pair[] {
  const keys = (steps: Sketch[]): string[] => steps.map((step) => step[key]);
  const changes = diffArrays(keys(run), keys(other), { maxEditLength: MOST_EDITS });
  if (!changes) return byPosition(run, other);
  const stretches: Pair[][] = [];
  let [left, right, leftDone, rightDone] = [0, 0, 0, 0];
  for (const { added, removed, count } of changes) {
    if (!added && !removed) {
      stretches.push(
        fill(run.slice(leftDone, left), other.slice(rightDone, right)),
        byPosition(run.slice(left, left + count), other.slice(right, right + count)),
      );
      [leftDone, rightDone] = [left + count, right + count];
    }
    if (!added) left += count;
    if (!removed) right += count;
  }
  return [...stretches.flat(), ...fill(run.slice(leftDone), other.slice(rightDone))];
}

/** Two runs of one task side by side: equal steps first, then steps of a kind between them. */
export function alignRuns(run: Sketch[], other: Sketch[]): Comparison {
  const pairs = pairBy('content', run, other, (a, b) => pairBy('kind', a, b, apart));
  const differs = ([a, b]: Pair): boolean => a?.content !== b?.content;
  const firstDifferent = (acts: 'isCall' | 'isAgent'): number =>
    pairs.findIndex((pair) => differs(pair) && pair.some((step) => step?.[acts]));
  // Wording varies between any two trials, so it counts only when the calls do not differ.
  const partsAt = [firstDifferent('isCall'), firstDifferent('isAgent')].find((row) => row >= 0);
  return {
    rows: pairs.map((pair) => ({ run: pair[0]?.side, other: pair[1]?.side, same: !differs(pair) })),
    partsAt: partsAt ?? null,
  };
}
