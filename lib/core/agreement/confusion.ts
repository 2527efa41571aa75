import { z } from 'zod';
import type { Taxonomy } from '../labels/taxonomy';
import { ASPECTS } from './aspects';
import { classNames } from './class-keys';
import { byName } from './dimensions';
import type { Comparison } from './records';

export const confusionSchema = z.object({
  classes: z.array(z.object({ key: z.string(), name: z.string() })),
  /** `counts[i][j]` pairs have A's class `i` and B's class `j`. */
  counts: z.array(z.array(z.number())),
});
export type Confusion = z.infer<typeof confusionSchema>;

export function classConfusion(pairs: readonly Comparison[], taxonomies: Taxonomy[]): Confusion {
  const tally = new Map<string, Map<string, number>>();
  const keys = new Set<string>();
  for (const pair of pairs) {
    const picked = ASPECTS.class.pick(pair.a, pair.b, taxonomies);
    if (!picked) continue;
    const [a, b] = picked;
    const row = tally.get(a) ?? new Map<string, number>();
    tally.set(a, row.set(b, (row.get(b) ?? 0) + 1));
    keys.add(a).add(b);
  }
  const classes = [...classNames(keys, taxonomies)]
    .map(([key, name]) => ({ key, name }))
    .sort(byName);
  return {
    classes,
    counts: classes.map((a) => classes.map((b) => tally.get(a.key)?.get(b.key) ?? 0)),
  };
}
