import {
  ABSTAIN,
  byScores,
  type Locator,
  type Method,
  type RunStart,
  type Watcher,
} from '../../method';
import type { ModelClient } from '../../model/client';
import { DEFAULT_ENCODINGS, encodeRun, stepEncoder, type Encoding } from './encode';
import { blend, fitModel, PARTS, type Part, type TrainedModel } from './fit';
import { failureChance, rowProbabilities } from './ranker';
import { forward, logChances, NO_STATE } from './recurrent';
import { projector } from './space';

function trainedLocator(
  model: TrainedModel,
  parts: readonly Part[] = PARTS,
  client?: ModelClient,
): Locator {
  const load = (weights: number[] | null) => weights && Float64Array.from(weights);
  const linear = parts.includes('linear') ? load(model.linear) : null;
  const sequence = parts.includes('sequence') ? load(model.sequence) : null;
  const gate = load(model.gate);
  const project = projector(model.space);

  function watch(weights: Float64Array, { task }: RunStart): Watcher {
    const encode = stepEncoder(task, model.encodings, client);
    let state: Float64Array = NO_STATE;
    let survived = 1;
    let best = { step: 1, chance: 0 };
    return async (step) => {
      const pass = forward(weights, project([await encode(step)]), 0, state);
      const chance = survived * pass.hazard;
      if (chance > best.chance) best = { step: step.number, chance };
      state = pass.state;
      survived -= chance;
      return { step: best.step, confidence: 1 - survived };
    };
  }

  return {
    async locate(run) {
      const codes = await encodeRun(run, model.encodings, client);
      const rows = project(codes);
      const failed = gate ? failureChance(rows, gate) : 1;
      if (failed < 0.5) return ABSTAIN;
      const ranked = linear && rowProbabilities(rows, linear).map(Math.log);
      const read = sequence && logChances(sequence, rows);
      const [first, second] = [ranked ?? read, read ?? ranked];
      if (!first || !second) return ABSTAIN;
      const chances = blend(first, second, model.sequenceShare);
      const answer = byScores(chances);
      return { ...answer, confidence: failed * (chances[(answer.step ?? 0) - 1] ?? 0) };
    },
    ...(sequence && { watch: (start) => watch(sequence, start) }),
  };
}

const VARIANTS: Record<string, { description: string; parts: readonly Part[] }> = {
  trained: {
    description:
      'The linear ranker and the sequence model together; in flight, the sequence model. ' +
      'Measured as no better than trained-linear, its linear part.',
    parts: PARTS,
  },
  'trained-linear': {
    description: "A linear softmax over a finished run's steps.",
    parts: ['linear'],
  },
  'trained-sequence': {
    description: 'A gated recurrent network that reads the steps in order.',
    parts: ['sequence'],
  },
};

/** The trained methods. With a saved model they learn nothing more. */
export function trainedMethods(source: Encoding[] | TrainedModel = DEFAULT_ENCODINGS): Method[] {
  return Object.entries(VARIANTS).map(([name, { description, parts }]) => ({
    name,
    description,
    learns: Array.isArray(source),
    needsLabels: Array.isArray(source),
    async prepare(context) {
      const model = Array.isArray(source) ? await fitModel(context, source, parts) : source;
      return trainedLocator(model, parts, context.model);
    },
  }));
}
