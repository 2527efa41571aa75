import { writeFile } from 'node:fs/promises';
import { errorMessage, isRefusal, Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import type { Run } from '@/lib/core/trace/run';
import type { Predictions } from '@/lib/eval/answers';
import { readPredictions } from '@/lib/eval/predictions/read';
import { problemText } from '@/lib/formats';
import { withScratchPath } from '../platform/folder/scratch';

const MOST_NAMED = 10;

/** Reads a file that a lead gave. The rows that cannot be used become warnings in the report. */
export function uploadedPredictions(
  { name, text }: { name: string; text: string },
  runs: Run[],
): Promise<{ predictions: Record<string, Predictions>; warnings: string[] }> {
  return withScratchPath(async (path) => {
    await writeFile(path, text);
    const { predictions, rejected } = await readPredictions(path, runs).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      throw new Refusal(
        'invalid',
        errorMessage(error).replaceAll(path, () => name),
      );
    });
    const warnings = rejected
      .slice(0, MOST_NAMED)
      .map((row) => problemText({ ...row, file: name }));
    const more = rejected.length - warnings.length;
    if (more) warnings.push(`${name}: ${plural(more, 'more row')} could not be used.`);
    return { predictions: { [name]: predictions }, warnings };
  });
}
