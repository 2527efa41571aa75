import { readFile } from 'node:fs/promises';
import type { ConstraintSet } from '@/lib/core/constraints/language';
import { readConstraints } from '@/lib/core/constraints/parse';
import { decodeText } from '@/lib/core/decode-text';
import { errorMessage, Refusal } from '@/lib/core/errors';
import type { Run } from '@/lib/core/trace/run';
import { readTools } from '@/lib/eval/diagnosis/tools-file';

export async function readTextFile(file: string): Promise<string> {
  return readFile(file)
    .then(decodeText)
    .catch((error: unknown) => {
      throw new Refusal('invalid', `${file} cannot be read: ${errorMessage(error)}`);
    });
}

export async function readConstraintsFile(
  file?: string,
): Promise<{ text: string; set: ConstraintSet }> {
  const text = file === undefined ? '' : await readTextFile(file);
  return { text, set: readConstraints(text, file) };
}

/** Reads `--tools`. The result gives a run those schemas, in place of its own of the same names. */
export async function readToolsFile(file?: string): Promise<(run: Pick<Run, 'tools'>) => void> {
  const tools = file === undefined ? [] : readTools(await readTextFile(file), file);
  const names = new Set(tools.map(({ name }) => name));
  return (run) => {
    if (tools.length)
      run.tools = [...(run.tools ?? []).filter(({ name }) => !names.has(name)), ...tools];
  };
}
