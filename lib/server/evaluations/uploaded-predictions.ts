import { writeFile } from 'node:fs/promises';
import { COUNT_FROM_ZERO, type PredictionsFile } from '@/lib/core/api/evaluations';
import { errorMessage, isRefusal, Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import type { Run } from '@/lib/core/trace/run';
import type { Predictions } from '@/lib/eval/answers';
import { FROM_ZERO_FLAG } from '@/lib/eval/predictions/parse-row';
import { readPredictionsByMethod } from '@/lib/eval/predictions/read';
import { problemText } from '@/lib/formats';
import { withScratchPath } from '../platform/data-folder';

const MOST_PROBLEMS = 10;

function readFile({ name, text, stepBase }: PredictionsFile, runs: Run[]) {
  return withScratchPath(async (path) => {
    await writeFile(path, text);
    return readPredictionsByMethod(name, path, runs, stepBase).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      throw new Refusal(
        'invalid',
        errorMessage(error).replaceAll(path, () => name),
      );
    });
  });
}

/** Reads the files that a lead gave. `problems` names, by line, the rows that cannot be used. */
export async function uploadedPredictions(
  files: PredictionsFile[],
  runs: Run[],
): Promise<{ predictions: Record<string, Predictions>; problems: string[] }> {
  const byName = new Map<string, Predictions>();
  const problems: string[] = [];
  for (const file of files) {
    const methods = await readFile(file, runs);
    for (const { name, predictions } of methods) {
      if (byName.has(name)) {
        throw new Refusal('invalid', `Two predictions files are called ${name}. Rename one.`);
      }
      byName.set(name, predictions);
    }
    // A wrong first step shifts every answer, so it must not be lost among the other problems.
    const isShifted = ({ message }: { message: string }) =>
      Number(message.includes(FROM_ZERO_FLAG));
    const rejected = methods
      .flatMap((method) => method.rejected)
      .sort((a, b) => isShifted(b) - isShifted(a));
    for (const row of rejected.slice(0, MOST_PROBLEMS)) {
      const message = row.message.replace(FROM_ZERO_FLAG, `tick "${COUNT_FROM_ZERO}"`);
      problems.push(problemText({ ...row, message, file: file.name }));
    }
    const more = rejected.length - MOST_PROBLEMS;
    if (more > 0) problems.push(`${file.name}: ${plural(more, 'more row')} could not be used.`);
  }
  return { predictions: Object.fromEntries(byName), problems };
}
