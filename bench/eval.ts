import { evaluate } from '@/lib/eval/evaluation/evaluate';
import { HEURISTICS } from '@/lib/eval/methods/heuristics';
import { findMethod } from '@/lib/eval/methods/registry';
import { plantedRuns } from './support/planted-runs';

async function timed(runs: number, steps: number) {
  const corpus = { runs: plantedRuns({ runs, steps, words: 80 }), release: null };
  const methods = [...HEURISTICS, findMethod('trained')];
  const start = performance.now();
  const { report } = await evaluate(corpus, { seed: 0, methods, leadTime: true });
  const seconds = (performance.now() - start) / 1000;
  return { runs, steps, seconds, trainedExact: report.methods.trained?.exact.value };
}

/**
 * The heuristics and the trained model, cross-validated, with intervals and lead time, on synthetic
 * runs. Cost is linear in steps if ten times the steps take at most about ten times as long.
 */
export default async function evalBenchmark(): Promise<object> {
  const corpus = await timed(2800, 18);
  const [short, long] = [await timed(40, 25), await timed(40, 250)];
  return {
    seconds: corpus.seconds,
    tenTimesTheSteps: long.seconds / short.seconds,
    peakMegabytes: process.resourceUsage().maxRSS / 1024,
    raw: { corpus, short, long },
  };
}
