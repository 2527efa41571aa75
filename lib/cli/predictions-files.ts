import path from 'node:path';
import { Refusal } from '@/lib/core/errors';
import type { Predictions } from '@/lib/eval/answers';
import type { Corpus } from '@/lib/eval/corpus/load';
import { readPredictionsByMethod } from '@/lib/eval/predictions/read';
import { readOptions, reportProblems, type InputFlags } from './input';

/** A value of `--predictions`: FILE, or NAME=FILE. */
export function predictionFile(given: string): { named?: string; file: string } {
  const [, named, file = given] = /^([\w.-]+)=(.+)$/.exec(given) ?? [];
  return { named, file };
}

export async function predictionsFromFiles(
  corpus: Corpus,
  flags: InputFlags & { predictions?: string[] },
): Promise<Record<string, Predictions>> {
  const fromFiles = new Map<string, Predictions>();
  for (const given of flags.predictions ?? []) {
    const { named, file } = predictionFile(given);
    const stem = flags.predictions?.length === 1 ? 'predictions' : path.parse(file).name;
    const { stepBase } = readOptions(flags);
    const methods = await readPredictionsByMethod(named ?? stem, file, corpus.runs, stepBase);
    for (const { name, predictions, rejected } of methods) {
      if (fromFiles.has(name)) {
        throw new Refusal('invalid', `Two predictions files are called ${name}. Use NAME=FILE.`);
      }
      reportProblems({ rejected, warnings: [], skipped: [] });
      fromFiles.set(name, predictions);
    }
  }
  return Object.fromEntries(fromFiles);
}
