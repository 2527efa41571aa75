import { loadCorpus, type Corpus } from '@/lib/eval/corpus/load';
import { evaluate } from '@/lib/eval/evaluation/evaluate';
import { isHit } from '@/lib/eval/measures/accuracy';
import { pairedBootstrap } from '@/lib/eval/measures/compare';
import { decided } from '@/lib/eval/measures/sample';
import { findMethod } from '@/lib/eval/methods/registry';

const SEEDS = [0, 1, 2];
const NAMES = ['trained', 'trained-linear', 'trained-sequence', 'position-prior'];

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

async function overSeeds(corpus: Corpus, shuffle: boolean): Promise<object> {
  const hits = new Map<string, number[][]>(NAMES.map((name) => [name, []]));
  const groups = new Map<string, string>();
  for (const seed of SEEDS) {
    const methods = NAMES.map(findMethod);
    const { answers } = await evaluate(corpus, { seed, methods, shuffle, leadTime: false });
    for (const [name, items] of answers) {
      const runs = decided(items).sort((a, b) => (a.run.id < b.run.id ? -1 : 1));
      for (const { run, group } of runs) groups.set(run.id, group);
      hits.get(name)?.push(runs.map((item) => Number(isHit(item))));
    }
  }
  const byRun = (name: string) =>
    [...groups.keys()].map((_, at) => mean((hits.get(name) ?? []).map((seed) => seed[at] ?? 0)));
  const gainOver = (name: string) => {
    const other = byRun(name);
    const differences = byRun('trained').map((hit, at) => hit - (other[at] ?? 0));
    return pairedBootstrap(differences, [...groups.values()], 0).difference;
  };
  return {
    exact: Object.fromEntries(
      [...hits].map(([name, seeds]) => [name, { mean: mean(byRun(name)), seeds: seeds.map(mean) }]),
    ),
    trainedLessLinear: gainOver('trained-linear'),
    trainedLessPrior: gainOver('position-prior'),
  };
}

/** The trained methods on the labelled data given, as a mean of three seeds, and with its labels shuffled. */
export default async function evalAccuracy(args: string[]): Promise<object> {
  const paths = args.filter((arg) => !arg.startsWith('--'));
  if (!paths.length) throw new Error('Give the path of a release or of labelled runs.');
  const { corpus } = await loadCorpus(paths);
  return { labelled: await overSeeds(corpus, false), shuffled: await overSeeds(corpus, true) };
}
