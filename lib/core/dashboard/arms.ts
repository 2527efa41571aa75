import { z } from 'zod';
import { proportion } from '../stats/bootstrap';
import { statisticSchema } from '../stats/statistic';
import { medianSeconds, type Timed } from './times';

export interface ArmCell extends Timed {
  assisted: boolean;
  /** Whether the review's decisive step is the suggested one; null where none was suggested. */
  matches: boolean | null;
}

const armSchema = z.object({
  reviews: z.number(),
  medianSeconds: statisticSchema,
  /** In the blind arm, the suggestion is the one that another reviewer of the run was shown. */
  suggestedStep: statisticSchema,
});

export const armsSchema = z.object({ assisted: armSchema, blind: armSchema });
export type Arms = z.infer<typeof armsSchema>;

/** Null when no review was assisted. */
export function compareArms(cells: readonly ArmCell[]): Arms | null {
  if (!cells.some((cell) => cell.assisted)) return null;
  const arm = (assisted: boolean, whenEmpty: string) => {
    const own = cells.filter((cell) => cell.assisted === assisted);
    const count = (...matches: ArmCell['matches'][]) =>
      own.reduce((sum, cell) => sum + (matches.includes(cell.matches) ? cell.count : 0), 0);
    return {
      reviews: count(true, false, null),
      medianSeconds: medianSeconds(own),
      suggestedStep: proportion(count(true), count(true, false), { whenEmpty }),
    };
  };
  return {
    assisted: arm(true, 'no suggestion named a step'),
    blind: arm(false, 'no run has both a blind review and a suggested step'),
  };
}
