import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { Refusal } from '@/lib/core/errors';
import type { MethodContext } from '../../method';
import { encodeRun, ENCODINGS, type Channel, type Encoding, type StepCode } from './encode';
import { fitGate, fitRanker, type Choice, type Fitted } from './ranker';
import { fitSequence, sequenceSize } from './sequence';
import { buildSpace, causalWidth, projector, spaceSchema, spaceWidth } from './space';
import { softmax } from './sparse';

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
  // Each fit blocks the event loop, so other work is let through between them.
  await setImmediate();
  const linear = parts.includes('linear') ? fitRanker(failed, width, seed) : null;
  await setImmediate();
  const sequence = parts.includes('sequence') ? fitSequence(runs, causalWidth(space), seed) : null;
  await setImmediate();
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

/** One distribution over steps from two sets of log chances. */
export function blend(
  linear: Float64Array,
  sequence: Float64Array,
  sequenceShare: number,
): Float64Array {
  const floored = (logChance = 0) => Math.max(logChance, -700);
  return softmax(
    linear.map(
      (here, at) => (1 - sequenceShare) * floored(here) + sequenceShare * floored(sequence[at]),
    ),
  );
}

const SHARES = [0, 0.25, 0.5, 0.75, 1];

/** The sequence model's share of the blend: the one with the least loss on the inner folds. */
function chooseShare(failed: Choice[], linear: Fitted, sequence: Fitted): number {
  const losses = SHARES.map((share) =>
    failed.reduce((loss, { rows, right }) => {
      const [a, b] = [linear.heldOut.get(rows), sequence.heldOut.get(rows)];
      return a && b ? loss - Math.log(blend(a, b, share)[right] ?? 0) : loss;
    }, 0),
  );
  return SHARES[losses.indexOf(Math.min(...losses))] ?? 0;
}
