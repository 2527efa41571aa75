import type { Ablation, AblationKind, Spread } from '@/lib/core/evaluation/report';
import { groupBy } from '@/lib/core/group-by';
import { stableFraction } from '@/lib/core/random';
import { SLICES } from '@/lib/core/release/splits';
import { answerFolds, type AnswerOptions } from '../answers';
import type { Case } from '../corpus/cases';
import { isTrainable, type Fold } from '../corpus/folds';
import { exactAccuracy, falseAttribution } from '../measures/accuracy';
import { answered } from '../measures/sample';
import type { Method } from '../method';
import type { Encoding } from '../methods/trained/encode';
import { trainedMethods } from '../methods/trained/methods';

/** One way of training a method, with the parts of the test runs that it is reported on. */
type Trial = {
  method: Method;
  folds: Fold[];
  on: [setting: string, keep: (item: Case) => boolean][];
};

const everyRun = () => true;
const isTrainableFailure = (item: Case) => isTrainable(item) && item.truth.kind === 'decisive';

/**
 * A percentage of the tasks, taken in a seeded order, so that a larger percentage includes every
 * task of a smaller one.
 */
function shareOfTasks(cases: Case[], percent: number, seed: number): Case[] {
  const tasks = [...groupBy(cases.filter(isTrainable), (item) => item.group)]
    .map(([group, runs]) => ({ runs, draw: stableFraction(`${seed} ${group}`) }))
    .sort((a, b) => a.draw - b.draw);
  const kept = new Set(
    [true, false].flatMap((failed) => {
      const stratum = tasks.filter(({ runs }) => runs.some(isTrainableFailure) === failed);
      return stratum.slice(0, Math.ceil((stratum.length * percent) / 100)).flatMap((t) => t.runs);
    }),
  );
  return cases.filter((item) => kept.has(item));
}

function transferTrials(kind: 'benchmark' | 'model', method: Method, folds: Fold[]): Trial[] {
  const of = ({ run }: Case) => run[kind] ?? (kind === 'benchmark' ? run.source.name : 'unknown');
  const tested = folds
    .flatMap((fold) => fold.test)
    .filter((item) => item.truth.kind === 'decisive');
  const targets = [...new Set(tested.map(of))].sort();
  const sources = [
    ...new Set(folds.flatMap((fold) => fold.train.filter(isTrainableFailure).map(of))),
  ].sort();
  if (new Set([...sources, ...targets]).size < 2) return [];
  return sources.map((source) => ({
    method,
    folds: folds.map(({ train, test }) => ({ train: train.filter((i) => of(i) === source), test })),
    on: targets.map((target) => [`${source} → ${target}`, (item) => of(item) === target]),
  }));
}

function trials(
  kind: AblationKind,
  method: Method,
  folds: Fold[],
  options: AnswerOptions,
): Trial[] {
  if (kind === 'size') {
    return SLICES.map((percent) => ({
      method,
      folds: folds.map(({ train, test }) => ({
        train: shareOfTasks(train, percent, options.seed),
        test,
      })),
      on: [[`${percent}%`, everyRun]],
    }));
  }
  if (kind !== 'encoding') return transferTrials(kind, method, folds);
  const choices: Encoding[][] = [['structure'], ['text'], ['structure', 'text']];
  if (options.model?.embeddingName) choices.push(['embedding'], ['structure', 'text', 'embedding']);
  return choices.flatMap((encodings) =>
    trainedMethods(encodings)
      .filter(({ name }) => name === method.name)
      .map((encoded): Trial => ({
        method: encoded,
        folds,
        on: [[encodings.join(' + '), everyRun]],
      })),
  );
}

/** Every trial keeps the evaluation's folds, so none trains and tests on one task. */
async function ablateOnce(
  kind: AblationKind,
  methods: Method[],
  folds: Fold[],
  options: AnswerOptions,
): Promise<Ablation[]> {
  const rows: Ablation[] = [];
  const learners = methods.filter((method) => method.learns);
  for (const trial of learners.flatMap((method) => trials(kind, method, folds, options))) {
    const usable = trial.folds.filter((fold) => fold.train.some(isTrainableFailure));
    const predictions = await answerFolds(trial.method, usable, { ...options, leadTime: false });
    const tested = usable.flatMap((fold) => fold.test);
    const items = answered(tested, predictions);
    const learnt = usable.flatMap((fold) => fold.train.filter(isTrainable)).length;
    for (const [setting, keep] of trial.on) {
      rows.push({
        kind,
        setting,
        method: trial.method.name,
        trainingRuns: Math.round(learnt / (usable.length || 1)),
        exact: exactAccuracy(items.filter(keep), options.seed),
        falseAttribution: falseAttribution(items.filter(keep), options.seed),
      });
    }
  }
  return rows;
}

export function spreadOf(values: (number | null)[]): Spread {
  const known = values.filter((value) => value !== null);
  if (!known.length) return { values, mean: null, sd: null, min: null, max: null };
  const mean = known.reduce((sum, value) => sum + value, 0) / known.length;
  const squares = known.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  const sd = known.length > 1 ? Math.sqrt(squares / (known.length - 1)) : null;
  return { values, mean, sd, min: Math.min(...known), max: Math.max(...known) };
}

/**
 * An ablation under `count` seeds, from the evaluation's own upwards. Each gives what an evaluation
 * with that seed alone would give.
 */
export async function ablate(
  kind: AblationKind,
  methods: Method[],
  foldsFor: (seed: number) => Fold[],
  options: AnswerOptions,
  count = 1,
): Promise<Ablation[]> {
  const seeds = Array.from({ length: count }, (_, at) => options.seed + at);
  const bySeed: Ablation[][] = [];
  for (const seed of seeds) {
    bySeed.push(await ablateOnce(kind, methods, foldsFor(seed), { ...options, seed }));
  }
  const [first = []] = bySeed;
  if (count === 1) return first;
  return first.map((row) => {
    const same = bySeed.map((rows) =>
      rows.find(({ method, setting }) => method === row.method && setting === row.setting),
    );
    const spread = (key: 'exact' | 'falseAttribution') =>
      spreadOf(same.map((each) => each?.[key].value ?? null));
    const overSeeds = {
      seeds,
      exact: spread('exact'),
      falseAttribution: spread('falseAttribution'),
    };
    return { ...row, overSeeds };
  });
}
