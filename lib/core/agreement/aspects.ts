import { z } from 'zod';
import type { Taxonomy } from '../labels/taxonomy';
import { type Pair, type StepUnit, type Unit } from '../stats/pairs';
import { comparableKeys } from './class-keys';
import { eitherAccepts, inSameTurn, type Leniency } from './leniency';
import type { Comparison, Mark } from './records';

export interface Aspect<T> {
  name: string;
  /** What two answers said of it, or null when this pair does not count towards it. */
  pick(a: Mark, b: Mark, taxonomies: Taxonomy[]): Pair<T> | null;
  /** Why its figures are undefined when no pair counts. */
  whenEmpty: string;
}

function aspect<T>(name: string, whenEmpty: string, pick: Aspect<T>['pick']): Aspect<T> {
  return { name, whenEmpty, pick };
}

function both<T>(a: T | undefined, b: T | undefined): Pair<T> | null {
  return a === undefined || b === undefined ? null : [a, b];
}

const NO_PAIRS = 'no run has two reviews';
const nodeSteps = (mark: Mark) => mark.criticalNodes?.map((node) => node.step);

/**
 * The parts of an answer on which agreement is measured. A figure and the list of runs behind it
 * both choose their pairs here, so they always match.
 */
export const ASPECTS = {
  step: aspect('Decisive step', 'no pair has two decisive verdicts', (a, b) =>
    a.verdict === 'decisive' && b.verdict === 'decisive' ? both(a.steps[0], b.steps[0]) : null,
  ),
  verdict: aspect<string>('Verdict', NO_PAIRS, (a, b) => [a.verdict, b.verdict]),
  class: aspect('Failure class', 'no pair has two classes that can be compared', comparableKeys),
  compound: aspect<number>('Compound or not', NO_PAIRS, (a, b) => [
    Number(a.verdict === 'compound'),
    Number(b.verdict === 'compound'),
  ]),
  overlap: aspect<number[]>(
    'Steps of compound runs',
    'no pair has a compound verdict and steps on both sides',
    (a, b) =>
      (a.verdict === 'compound' || b.verdict === 'compound') && a.steps.length && b.steps.length
        ? [a.steps, b.steps]
        : null,
  ),
  process: aspect('Process quality', 'no pair has two ratings of process quality', (a, b) =>
    both(a.processQuality, b.processQuality),
  ),
  outcome: aspect('Outcome quality', 'no pair has two ratings of outcome quality', (a, b) =>
    both(a.outcomeQuality, b.outcomeQuality),
  ),
  nodes: aspect<number[]>('Critical nodes', 'no pair marks a critical node', (a, b) =>
    a.criticalNodes?.length || b.criticalNodes?.length
      ? [nodeSteps(a) ?? [], nodeSteps(b) ?? []]
      : null,
  ),
  soundness: aspect('Soundness of shared nodes', 'no pair marks the same critical node', (a, b) => {
    if (!a.criticalNodes || !b.criticalNodes) return null;
    const shared = nodeSteps(a)?.filter((step) => nodeSteps(b)?.includes(step)) ?? [];
    const judged = (mark: Mark) =>
      shared.map((step) => mark.criticalNodes?.find((node) => node.step === step)?.sound).join();
    return shared.length ? both(judged(a), judged(b)) : null;
  }),
};
export type AspectId = keyof typeof ASPECTS;
export const aspectSchema = z.enum(Object.keys(ASPECTS) as AspectId[]);

/** Whether a pair of decisive reviews agrees by a lenient rule. */
export function agreesLeniently({ run, a, b }: Comparison, rule: Leniency): boolean {
  if (rule === 'withAlternatives') return eitherAccepts(a, b);
  return inSameTurn(run.turnStarts, a.steps[0] ?? 0, b.steps[0] ?? 0);
}

/**
 * Groups the pairs by run, as the statistics need them. The pairs of one run must be next to each
 * other.
 */
export function unitsOf<T>(
  pairs: readonly Comparison[],
  { pick }: Aspect<T>,
  taxonomies: Taxonomy[] = [],
): (Unit<T> & Pick<StepUnit, 'stepCount'>)[] {
  const units: ReturnType<typeof unitsOf<T>> = [];
  let previous: Comparison | undefined;
  let reviewers: Set<string> | undefined;
  for (const pair of pairs) {
    const values = pick(pair.a, pair.b, taxonomies);
    if (!values) continue;
    const unit = units.at(-1);
    if (unit && previous?.run === pair.run) {
      reviewers ??= new Set([previous.a.reviewer, previous.b.reviewer]);
      unit.raters = reviewers.add(pair.a.reviewer).add(pair.b.reviewer).size;
      unit.pairs.push(values);
    } else {
      reviewers = undefined;
      units.push({ pairs: [values], raters: 2, stepCount: pair.run.stepCount });
    }
    previous = pair;
  }
  return units;
}
