import { z } from 'zod';
import { ABSTAIN, type Attribution, type BlindRun, type Method } from '../method';
import { systemPrompt, type Question } from '../model/client';
import { estimateTokens, renderSteps, windowSteps } from '../model/prompt';
import { explained, explanation, frame, instructions, modelOf } from './questions';

const SYSTEM = instructions(
  'Give the number of the decisive step, or null if none of the steps shown broke the run.',
);

const replySchema = z.object({ ...explanation, step: z.int().nullable() });
export type AllAtOnceReply = z.infer<typeof replySchema>;

export type WindowQuestion = Question<AllAtOnceReply> & { from: number; to: number };

/** One question for a run that fits the context, and otherwise one for each window. */
export function allAtOnceQuestions(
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
