import { setImmediate as breathe } from 'node:timers/promises';
import { z } from 'zod';
import { Refusal } from '@/lib/core/errors';
import type { MethodContext } from '../method';
import { chooseShare } from './blend';
import { encodeRun, ENCODINGS, type Channel, type Encoding, type StepCode } from './encode';
import { fitGate } from './gate';
import { fitRanker } from './ranker';
import { fitSequence, sequenceSize } from './sequence';
import { buildSpace, causalWidth, projector, spaceSchema, spaceWidth } from './space';

export const PARTS = ['linear', 'sequence'] as const;
export type Part = (typeof PARTS)[number];

const weightsSchema = z.array(z.number());

export const trainedModelSchema = z
  .object({
    encodings: z.array(z.enum(ENCODINGS)).min(1),
    space: spaceSchema,
    linear: weightsSchema.nullable(),
    sequence: weightsSchema.nullable(),
    sequenceShare: z.number().min(0).max(1),
    gate: weightsSchema.nullable(),
  })
  .refine(({ space, linear, sequence, gate }) => {
    const width = spaceWidth(space);
    const fits = (weights: number[] | null, size: number) => !weights || weights.length === size;
    const causalSize = sequenceSize(causalWidth(space));
    return fits(linear, width) && fits(gate, width + 1) && fits(sequence, causalSize);
  }, 'The weights do not match the features');
export type TrainedModel = z.infer<typeof trainedModelSchema>;

export async function fitModel(
  { training, seed, model }: MethodContext,
  encodings: Encoding[],
  parts: readonly Part[] = PARTS,
): Promise<TrainedModel> {
  if (!training.some((example) => example.step !== null)) {
    throw new Refusal(
      'invalid',
      'There is nothing to learn from: training needs runs with a decisive label, from a source ' +
        'that allows it, and of other tasks than those being scored.',
    );
  }
  const codes: StepCode[][] = [];
  for (const { run } of training) codes.push(await encodeRun(run, encodings, model));
  const channels: Channel[] = encodings.includes('structure')
    ? [...encodings, 'hindsight']
    : encodings;
  const space = buildSpace(codes, channels);
  const width = spaceWidth(space);
  const project = projector(space);
  const runs = training.map(({ group, step }, at) => ({
    group,
    rows: project(codes[at] ?? []),
    right: step === null ? null : step - 1,
  }));
  const failed = runs.flatMap(({ right, ...run }) => (right === null ? [] : [{ ...run, right }]));
  // Each fit holds the thread, so a server gets a turn between them.
  await breathe();
  const linear = parts.includes('linear') ? fitRanker(failed, width, seed) : null;
  await breathe();
  const sequence = parts.includes('sequence') ? fitSequence(runs, causalWidth(space), seed) : null;
  await breathe();
  const gate = fitGate(runs, width, seed);
  return {
    encodings,
    space,
    linear: linear && Array.from(linear.weights),
    sequence: sequence && Array.from(sequence.weights),
    sequenceShare: linear && sequence ? chooseShare(failed, linear, sequence) : 0,
    gate: gate && Array.from(gate),
  };
}
