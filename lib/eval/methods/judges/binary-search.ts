import { z } from 'zod';
import type { Step } from '@/lib/core/trace/step';
import { ABSTAIN, modelOf, type Method } from '../../method';
import {
  renderSteps,
  shownTokens,
  showStep,
  totalTokens,
  type ShownStep,
} from '../../model/prompt';
import { explained, explanation, frame, instructions } from './questions';

const SYSTEM = instructions(
  'You are given two ranges of steps. Say which one holds the decisive step.',
);

const firstSchema = z.object({ ...explanation, half: z.enum(['first', 'second', 'neither']) });
type Reply = z.infer<typeof firstSchema>;
const laterSchema = firstSchema.extend({ half: z.enum(['first', 'second']) });

/** A step cut to fewer tokens than this is of no use to the model. */
const FEWEST_TOKENS_A_STEP = 100;

/** A range made to fit: whole, else with each step cut evenly, else as evenly spaced steps. */
function fitted(range: Step[], mostTokens: number): ShownStep[] {
  const whole = range.map((step) => showStep(step));
  if (totalTokens(whole) <= mostTokens) return whole;
  const stride = Math.ceil((range.length * FEWEST_TOKENS_A_STEP) / mostTokens);
  const kept = range.filter((_, at) => at % stride === 0);
  const around = (step: Step) => shownTokens(showStep({ ...step, parts: [] }));
  return kept.map((step) => showStep(step, mostTokens / kept.length - around(step)));
}

export const binarySearch: Method = {
  name: 'judge-binary-search',
  description: 'A model says which half holds the decisive step, until one step is left.',
  needsModel: true,
  estimateTokens(run, contextTokens) {
    const { stepTokens, otherTokens } = frame(run, SYSTEM, firstSchema, contextTokens);
    const questions = Math.max(1, Math.ceil(Math.log2(run.steps.length)));
    return questions * (otherTokens + totalTokens(fitted(run.steps, stepTokens)));
  },
  prepare(context) {
    const model = modelOf(context);
    return {
      async locate(run) {
        const { task, stepTokens } = frame(run, SYSTEM, firstSchema, model.contextTokens);
        const whole = run.steps.map((step) => showStep(step));
        const windowed = totalTokens(whole) > stepTokens;
        let [from, to] = [1, run.steps.length];
        let answer = { ...ABSTAIN, confidence: 1 };
        do {
          const middle = Math.floor((from + to) / 2);
          const opening = to - from + 1 === run.steps.length;
          const shown = windowed ? fitted(run.steps.slice(from - 1, to), stepTokens) : whole;
          const user = [
            task,
            renderSteps(shown),
            `The first range is steps ${from} to ${middle}.`,
            middle < to ? `The second is steps ${middle + 1} to ${to}.` : 'The second is empty.',
            ...(opening ? ['Answer "neither" if the run did not go wrong.'] : []),
          ].join('\n');
          const schema = opening ? firstSchema : laterSchema;
          const reply = await model.ask<Reply>({ system: SYSTEM, user, schema });
          if (reply.half === 'neither') return { ...ABSTAIN, windowed };
          [from, to] = reply.half === 'first' ? [from, middle] : [Math.min(middle + 1, to), to];
          const said = explained(reply);
          const confidence = Math.min(answer.confidence, said.confidence);
          answer = { ...said, step: from, confidence };
        } while (from < to);
        return { ...answer, windowed };
      },
    };
  },
};
