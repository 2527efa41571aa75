import { z } from 'zod';
import { defaultClass } from '@/lib/core/labels/compare-classes';
import type { Case } from '../../corpus/cases';
import { isTrainable } from '../../corpus/folds';
import {
  ABSTAIN,
  blindRun,
  modelOf,
  type Attribution,
  type BlindRun,
  type Method,
} from '../../method';
import { systemPrompt, type Question } from '../../model/client';
import { estimateTokens, renderSteps, windowSteps } from '../../model/prompt';
import { explained, explanation, frame, instructions } from './questions';

const SYSTEM = instructions(
  'Give the number of the decisive step, or null if none of the steps shown broke the run.',
);

const replySchema = z.object({ ...explanation, step: z.int().nullable() });
type AllAtOnceReply = z.infer<typeof replySchema>;

type WindowQuestion = Question<AllAtOnceReply> & { from: number; to: number };

/** One question for a run that fits the context, and otherwise one for each window. */
function allAtOnceQuestions(
  run: BlindRun,
  contextTokens: number,
): { questions: WindowQuestion[]; windowed: boolean } {
  const { task, stepTokens } = frame(run, SYSTEM, replySchema, contextTokens);
  const { windows, windowed } = windowSteps(run.steps, stepTokens);
  const questions = windows.map((steps) => {
    const [from, to] = [steps[0]?.step ?? 1, steps.at(-1)?.step ?? 1];
    const scope = `These are steps ${from} to ${to} of ${run.steps.length}.`;
    const schema = replySchema.refine(({ step }) => step === null || (step >= from && step <= to), {
      path: ['step'],
      message: `expected null or a step from ${from} to ${to}`,
    });
    return { system: SYSTEM, user: `${task}\n${renderSteps(steps)}\n${scope}`, schema, from, to };
  });
  return { questions, windowed };
}

export const allAtOnce: Method = {
  name: 'judge-all-at-once',
  description: 'A model reads the whole run and names a step.',
  needsModel: true,
  estimateTokens: (run, contextTokens) =>
    allAtOnceQuestions(run, contextTokens).questions.reduce(
      (sum, { system, user, schema }) => sum + estimateTokens(systemPrompt(system, schema) + user),
      0,
    ),
  prepare(context) {
    const model = modelOf(context);
    return {
      async locate(run) {
        const { questions, windowed } = allAtOnceQuestions(run, model.contextTokens);
        let best: Attribution = ABSTAIN;
        for (const question of questions) {
          const reply = await model.ask(question);
          const answer = { step: reply.step, ...explained(reply) };
          const surer = best.step === null || answer.confidence > best.confidence;
          if (answer.step !== null && surer) best = answer;
        }
        return { ...best, windowed };
      },
    };
  },
};

export type Chat = { messages: { role: 'system' | 'user' | 'assistant'; content: string }[] };

const CONFIDENCE = { low: 0.4, medium: 0.7, high: 0.9 };

function rightReply({ truth }: Case, from: number, to: number): AllAtOnceReply {
  if (truth.kind !== 'decisive' || truth.step < from || truth.step > to) {
    return { reason: 'None of these steps broke the run.', step: null };
  }
  const { label, step } = truth;
  return {
    reason: label.shouldHave ?? label.reason ?? '',
    class: defaultClass(label),
    confidence: label.confidence && CONFIDENCE[label.confidence],
    step,
  };
}

/**
 * Fine-tuning data: the exact prompts of `judge-all-at-once`, each with its correct reply, so that
 * the tuned model works with that method.
 */
export function* fineTuningChats(
  cases: Case[],
  contextTokens: number,
  withReference = false,
): Generator<Chat> {
  for (const item of cases.filter(isTrainable)) {
    const { questions } = allAtOnceQuestions(blindRun(item.run, withReference), contextTokens);
    for (const { system, user, schema, from, to } of questions) {
      yield {
        messages: [
          { role: 'system', content: systemPrompt(system, schema) },
          { role: 'user', content: user },
          { role: 'assistant', content: JSON.stringify(rightReply(item, from, to)) },
        ],
      };
    }
  }
}
