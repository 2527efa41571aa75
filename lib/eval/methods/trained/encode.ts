import { Refusal } from '@/lib/core/errors';
import type { Step } from '@/lib/core/trace/step';
import { stepText } from '@/lib/core/trace/text';
import type { BlindRun } from '../../method';
import type { ModelClient } from '../../model/client';
import { startAndEnd } from '../words';
import { hindsightRows } from './hindsight-features';
import { featureId, type Row } from './sparse';
import { featureReader } from './step-features';

export const ENCODINGS = ['structure', 'text', 'embedding'] as const;
export type Encoding = (typeof ENCODINGS)[number];
export const DEFAULT_ENCODINGS: Encoding[] = ['structure', 'text'];

/**
 * `hindsight` holds the structure features that need the finished run. The sequence model, which
 * also answers on runs in progress, does not use them.
 */
export const CHANNELS = [...ENCODINGS, 'hindsight'] as const;
export type Channel = (typeof CHANNELS)[number];
export type StepCode = Partial<Record<Channel, Row>>;

const EMBEDDING_BATCH = 32;

async function embeddingRows(steps: Step[], model?: ModelClient): Promise<Row[]> {
  if (!model) throw new Refusal('invalid', 'The embedding encoding needs a model endpoint.');
  const vectors: number[][] = [];
  for (let at = 0; at < steps.length; at += EMBEDDING_BATCH) {
    const batch = steps.slice(at, at + EMBEDDING_BATCH);
    const texts = batch.map(
      (step) => startAndEnd(stepText(step), 1200).toWellFormed().trim() || '-',
    );
    vectors.push(...(await model.embed(texts)));
  }
  const ids = (vectors[0] ?? []).map((_, at) => featureId(`dimension ${at}`));
  return vectors.map((values) => ({ ids, values }));
}

type Encoded = { run: BlindRun; codes: StepCode[]; embeddedBy?: ModelClient };

/** A run is met once in every fold and by every trained method, and is encoded only once. */
const encoded = new WeakMap<Step[], Encoded>();

function encodeLocally(run: BlindRun): Encoded {
  const known = encoded.get(run.steps);
  if (known?.run.task === run.task && known.run.reference === run.reference) return known;
  const read = run.steps.map(featureReader(run.task));
  const hindsight = hindsightRows(read, run.reference);
  const codes = read.map(({ structure, words }, at) => ({
    structure,
    text: words,
    hindsight: hindsight[at],
  }));
  const result = { run, codes };
  encoded.set(run.steps, result);
  return result;
}

export async function encodeRun(
  run: BlindRun,
  encodings: Encoding[],
  model?: ModelClient,
): Promise<StepCode[]> {
  const result = encodeLocally(run);
  if (encodings.includes('embedding') && (!model || result.embeddedBy !== model)) {
    const rows = await embeddingRows(run.steps, model);
    result.codes.forEach((code, at) => (code.embedding = rows[at]));
    result.embeddedBy = model;
  }
  return result.codes;
}

/** The same encoding for a run in progress, without the features that need later steps. */
export function stepEncoder(
  task: string,
  encodings: Encoding[],
  model?: ModelClient,
): (step: Step) => Promise<StepCode> {
  const read = featureReader(task);
  return async (step) => {
    const { structure, words } = read(step);
    const [embedding] = encodings.includes('embedding') ? await embeddingRows([step], model) : [];
    return { structure, text: words, embedding };
  };
}
