import { z } from 'zod';
import { CLASS_IDS, type ConstraintSet } from '@/lib/core/constraints/language';
import { readConstraints } from '@/lib/core/constraints/parse';
import { clip } from '@/lib/core/reading/code-points';
import { modelOf, type BlindRun, type Method } from '../../method';
import type { ModelClient } from '../../model/client';
import { DATA_NOTICE, renderSteps, renderTask, windowSteps } from '../../model/prompt';
import { reasonField } from '../../model/reply';
import { verifyQuote } from '../quote';
import type { Detected } from './detect';
import { createTracker, type Tracker } from './tracker';

const SYSTEM = `You list the errors in the record of an AI agent's run. ${DATA_NOTICE}
For each error give its step and a short quote copied exactly from that step. An error whose quote is not in its step is thrown away.
"object" names the thing that the error is about, such as an identifier, a file or a fact: use the same words for errors about the same thing.
"repairedAt" is the later step that put it right, if one did. "reachedOutcomeAt" is the step at which it became part of the final answer or of a change that was never undone, if it did.
"advice" is one short instruction that would have prevented it. List nothing if you see no error.`;

const replySchema = z.object({
  reason: reasonField,
  errors: z
    .array(
      z.object({
        step: z.number().int(),
        quote: z.string(),
        object: z.string(),
        description: z.string(),
        advice: z.string(),
        class: z.enum(CLASS_IDS),
        repairedAt: z.number().int().nullish(),
        reachedOutcomeAt: z.number().int().nullish(),
      }),
    )
    .nullable(),
});

/** The errors that a model sees in a run, without those whose quote is not in their step. */
async function detectByModel(
  model: ModelClient,
  run: BlindRun,
): Promise<{ errors: Detected[]; windowed: boolean }> {
  const task = renderTask(run, model.contextTokens * 0.15);
  const { windows, windowed } = windowSteps(run.steps, model.contextTokens * 0.7);
  const within = (from: number, step?: number | null) =>
    step && step >= from && step <= run.steps.length ? step : undefined;
  const errors: Detected[] = [];
  for (const shown of windows) {
    const user = `${task}\n${renderSteps(shown)}`;
    const reply = await model.ask({ system: SYSTEM, user, schema: replySchema });
    for (const error of reply.errors ?? []) {
      const quote = verifyQuote(run.steps[error.step - 1], error.quote);
      if (!quote) continue;
      errors.push({
        finding: {
          step: error.step,
          category: error.class,
          impact: 'medium',
          description: clip(error.description, 400),
          evidence: [quote],
          recoveredAt: within(error.step + 1, error.repairedAt),
          impactAt: within(error.step, error.reachedOutcomeAt),
        },
        object: error.object.trim().toLowerCase() || `step ${error.step}`,
        advice: clip(error.advice.replace(/\s+/g, ' ').trim().replace(/\.$/, ''), 200),
      });
    }
  }
  return { errors, windowed };
}

/** The lifecycles of a finished run's errors. */
export function traceLifecycles(
  run: BlindRun,
  constraints?: ConstraintSet,
  alsoDetected: Detected[] = [],
): ReturnType<Tracker['report']> {
  const tracker = createTracker(run, constraints);
  for (const step of run.steps) {
    const here = alsoDetected.filter(({ finding }) => finding.step === step.number);
    tracker.push(step, here);
  }
  return tracker.report();
}

export const lifecycle: Method = {
  name: 'lifecycle',
  description:
    'Follows each error until it is repaired or reaches the outcome, and names the earliest that did.',
  prepare({ constraints }) {
    const set = readConstraints(constraints);
    return {
      locate(run) {
        const { subgoals: _subgoals, ...answer } = traceLifecycles(run, set);
        return answer;
      },
      watch(start) {
        const tracker = createTracker(start, set);
        return (step) => tracker.push(step);
      },
    };
  },
};

export const lifecycleJudge: Method = {
  name: 'lifecycle-judge',
  description: 'As lifecycle, with the errors that a model finds added to those that rules find.',
  needsModel: true,
  prepare(context) {
    const model = modelOf(context);
    const set = readConstraints(context.constraints);
    return {
      async locate(run) {
        const { errors, windowed } = await detectByModel(model, run);
        const { subgoals: _subgoals, ...answer } = traceLifecycles(run, set, errors);
        return { ...answer, windowed };
      },
    };
  },
};
