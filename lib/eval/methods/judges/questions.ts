import { z } from 'zod';
import { Refusal } from '@/lib/core/errors';
import { DEFAULT_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import { type Attribution, type RunStart } from '../../method';
import { systemPrompt } from '../../model/client';
import { CRITERION, DATA_NOTICE, estimateTokens, renderTask } from '../../model/prompt';

const CLASS_IDS = DEFAULT_TAXONOMY.classes.map(({ id }) => id);

/** The reason comes first, so that a model writes it before it commits to an answer. */
export const explanation = {
  reason: z.string().optional().describe('One sentence: what should have happened at the step.'),
  class: z
    .string()
    .nullish()
    .describe(`One of: ${CLASS_IDS.join(', ')}.`),
  confidence: z.number().min(0).max(1).optional(),
};

type Explained = z.infer<z.ZodObject<typeof explanation>>;

/**
 * The explanation in a reply. An unknown class is dropped, and the rest of the reply is still used.
 */
export function explained(reply: Explained): Omit<Attribution, 'step'> {
  const failureClass = CLASS_IDS.find((id) => id === reply.class);
  return { confidence: reply.confidence ?? 0.5, failureClass, feedback: reply.reason };
}

export function instructions(job: string): string {
  const classes = DEFAULT_TAXONOMY.classes.map(({ id, description }) => `- ${id}: ${description}`);
  return [
    'You examine the record of an AI agent working on a task. The run may or may not have failed.',
    CRITERION,
    job,
    `Classes of failure:\n${classes.join('\n')}`,
    DATA_NOTICE,
  ].join('\n\n');
}

/** For the sentence that follows the steps, and the one added when a reply is asked for again. */
const SPARE_TOKENS = 200;
const FEWEST_STEP_TOKENS = 300;

export type Frame = { task: string; stepTokens: number; otherTokens: number };

/** The task as it is shown, and how many tokens that leaves for steps. */
export function frame(
  start: RunStart,
  system: string,
  schema: z.ZodType,
  contextTokens: number,
): Frame {
  const task = renderTask(start, contextTokens / 5);
  const otherTokens = estimateTokens(systemPrompt(system, schema) + task);
  const stepTokens = contextTokens - otherTokens - SPARE_TOKENS;
  if (stepTokens >= FEWEST_STEP_TOKENS) return { task, stepTokens, otherTokens };
  throw new Refusal('invalid', "The model's context is too small to hold a judge's instructions.");
}
