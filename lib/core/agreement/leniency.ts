import { z } from 'zod';
import { acceptsStep, type Draft } from '../labels/answer';
import { turnOf } from '../reading/turns';

/*
 * Two ways of forgiving a disagreement that may be only convention. Agreement and evaluation both
 * use these rules, beside their strict figures and never in place of them.
 */

export const LENIENCY_NAMES = {
  sameTurn: 'Same turn',
  withAlternatives: 'With alternatives',
} as const;
export type Leniency = keyof typeof LENIENCY_NAMES;
export const leniencySchema = z.enum(Object.keys(LENIENCY_NAMES) as Leniency[]);

/** `starts` are the first steps of the run's turns. Without them only equal steps share a turn. */
export function inSameTurn(starts: readonly number[] | undefined, a: number, b: number): boolean {
  if (a === b || !starts?.length) return a === b;
  return turnOf(starts, a) === turnOf(starts, b);
}

type Marked = Pick<Draft, 'steps' | 'alternatives'>;

/** One accepts the step that the other marked. An alternative that they merely share is not enough. */
export function eitherAccepts(a: Marked, b: Marked): boolean {
  return (
    a.steps.some((step) => acceptsStep(b, step)) || b.steps.some((step) => acceptsStep(a, step))
  );
}
