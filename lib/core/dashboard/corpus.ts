import { z } from 'zod';
import { verdictSchema, type Verdict } from '../labels/answer';
import { countedClassName } from '../labels/compare-classes';
import type { Taxonomy } from '../labels/taxonomy';
import { proportion } from '../stats/bootstrap';
import { statisticSchema } from '../stats/statistic';

export const POSITION_BINS = 10;

/** A bin's range in per cent, such as "30–40". */
export function positionName(bin: number): string {
  return `${(bin * 100) / POSITION_BINS}–${((bin + 1) * 100) / POSITION_BINS}`;
}

/** How many final labels share these values. */
export interface CorpusCell {
  benchmark: string | null;
  model: string | null;
  verdict: Verdict;
  failureClass: string | null;
  /** The tenth of the run, from 0, that holds a decisive step. */
  bin: number | null;
  count: number;
}

const profileSchema = z.object({
  labels: z.number(),
  verdicts: z.record(verdictSchema, z.number()),
  /** Out of all final labels. */
  compoundRate: statisticSchema,
  /** Out of decisive labels. */
  firstHalf: statisticSchema,
  positions: z.array(z.number()),
  /** Of decisive and compound labels, commonest first. `id` is null for those with no class. */
  classes: z.array(z.object({ id: z.string().nullable(), name: z.string(), count: z.number() })),
});
type Profile = z.infer<typeof profileSchema>;

const groupsSchema = z.array(profileSchema.extend({ name: z.string().nullable() }));

export const corpusSchema = z.object({
  /** The labels of the chosen benchmark and model, or all of them. */
  chosen: profileSchema,
  benchmarks: groupsSchema,
  models: groupsSchema,
});
export type Corpus = z.infer<typeof corpusSchema>;

export interface CorpusFilter {
  benchmark?: string;
  model?: string;
}

const total = (cells: CorpusCell[]) => cells.reduce((sum, cell) => sum + cell.count, 0);

function split(
  cells: CorpusCell[],
  field: 'benchmark' | 'model' | 'failureClass',
): [string | null, CorpusCell[]][] {
  const groups = new Map<string | null, CorpusCell[]>();
  for (const cell of cells) {
    const group = groups.get(cell[field]);
    if (group) group.push(cell);
    else groups.set(cell[field], [cell]);
  }
  return [...groups].sort(
    ([a, x], [b, y]) => total(y) - total(x) || ((a ?? '') < (b ?? '') ? -1 : 1),
  );
}

function profile(cells: CorpusCell[], taxonomies: Taxonomy[]): Profile {
  const having = (...verdicts: Verdict[]) =>
    cells.filter((cell) => verdicts.includes(cell.verdict));
  const verdicts = Object.fromEntries(
    verdictSchema.options.map((verdict) => [verdict, total(having(verdict))]),
  ) as Profile['verdicts'];
  const decisive = having('decisive');
  const early = total(decisive.filter(({ bin }) => bin !== null && bin < POSITION_BINS / 2));
  return {
    labels: total(cells),
    verdicts,
    compoundRate: proportion(verdicts.compound, total(cells), {
      whenEmpty: 'no run has a final label',
    }),
    firstHalf: proportion(early, verdicts.decisive, { whenEmpty: 'no final label is decisive' }),
    positions: Array.from({ length: POSITION_BINS }, (_, at) =>
      total(decisive.filter(({ bin }) => bin === at)),
    ),
    classes: split(having('decisive', 'compound'), 'failureClass').map(([id, group]) => ({
      id,
      name: id === null ? 'No class given' : countedClassName(id, taxonomies),
      count: total(group),
    })),
  };
}

/** Each table is narrowed by the other's choice, so that one benchmark can be read by model. */
export function describeCorpus(
  cells: CorpusCell[],
  filter: CorpusFilter,
  taxonomies: Taxonomy[],
): Corpus {
  const only = (field: keyof CorpusFilter, from = cells) =>
    from.filter((cell) => filter[field] === undefined || cell[field] === filter[field]);
  const by = (field: keyof CorpusFilter, from: CorpusCell[]) =>
    split(from, field).map(([name, group]) => ({ name, ...profile(group, taxonomies) }));
  return {
    chosen: profile(only('model', only('benchmark')), taxonomies),
    benchmarks: by('benchmark', only('model')),
    models: by('model', only('benchmark')),
  };
}
