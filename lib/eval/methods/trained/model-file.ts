import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { sha256 } from '@/lib/formats/release/folder';
import type { Case } from '../../corpus/cases';
import { isTrainable, toExamples } from '../../corpus/folds';
import type { ModelClient } from '../../model/client';
import type { Encoding } from './encode';
import { fitModel, trainedModelSchema } from './fit';

const FORMAT = 'faultline-model';

/** Weights belong to one set of features: a change to any feature needs a new version. */
const VERSION = 1;

const modelFileSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  seed: z.number(),
  withReference: z.boolean(),
  embeddingName: z.string().optional(),
  /** Digests of the runs and tasks learnt from, by which a test on them is refused. */
  learnt: z.array(z.string()),
  model: trainedModelSchema,
});
export type ModelFile = z.infer<typeof modelFileSchema>;

function marks({ run, taskKeys }: Case): string[] {
  return [run.id, ...taskKeys].map((key) => sha256(key).slice(0, 16));
}

export function learntFrom(file: ModelFile): (item: Case) => boolean {
  const learnt = new Set(file.learnt);
  return (item) => marks(item).some((mark) => learnt.has(mark));
}

export async function trainModelFile(
  cases: Case[],
  options: { seed: number; encodings: Encoding[]; withReference?: boolean; model?: ModelClient },
): Promise<ModelFile> {
  const { seed, encodings, withReference = false, model } = options;
  const training = toExamples(cases, withReference);
  return {
    format: FORMAT,
    version: VERSION,
    seed,
    withReference,
    embeddingName: encodings.includes('embedding') ? model?.embeddingName : undefined,
    learnt: [...new Set(cases.filter(isTrainable).flatMap(marks))].sort(),
    model: await fitModel({ training, seed, model }, encodings),
  };
}

export async function readModelFile(file: string): Promise<ModelFile> {
  const refuse = (why: string) => new Refusal('invalid', `The model ${file} ${why}`);
  const json: unknown = await readFile(file, 'utf8')
    .then(JSON.parse)
    .catch((error: unknown) => {
      throw refuse(`cannot be read: ${errorMessage(error)}`);
    });
  const header = z.object({ format: z.literal(FORMAT), version: z.number() }).safeParse(json);
  if (!header.success) throw refuse('was not written by `faultline train`.');
  if (header.data.version > VERSION) throw refuse('is from a newer Faultline. Upgrade to read it.');
  const parsed = modelFileSchema.safeParse(json);
  if (!parsed.success) throw refuse(`is damaged: ${errorMessage(parsed.error)}`);
  return parsed.data;
}
