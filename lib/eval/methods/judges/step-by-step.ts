import { z } from 'zod';
import type { Step } from '@/lib/core/trace/step';
import { ABSTAIN, modelOf, runStart, type Method, type RunStart, type Watcher } from '../../method';
import type { ModelClient } from '../../model/client';
import { renderSteps, shownTokens, showStep, type ShownStep } from '../../model/prompt';
import { explained, explanation, frame, instructions } from './questions';

const SYSTEM = instructions(
  'You see the run so far. Say whether its latest step, and that step alone, is the decisive one.',
);

const schema = z.object({ ...explanation, decisive: z.boolean() });

/** The latest steps that fit in `mostTokens`. */
function recentSteps(mostTokens: number) {
  const held: { shown: ShownStep; tokens: number }[] = [];
  let used = 0;
  let windowed = false;
  return (step: Step) => {
    const fits = used + shownTokens(showStep(step)) <= mostTokens;
    const shown = showStep(step, fits ? Infinity : mostTokens / 2);
    const tokens = shownTokens(shown);
    held.push({ shown, tokens });
    for (used += tokens; used > mostTokens && held.length > 1;) used -= held.shift()?.tokens ?? 0;
    windowed ||= !fits;
    return { steps: held.map((item) => item.shown), used, windowed };
  };
}

function watch(model: ModelClient, start: RunStart): Watcher {
  const { task, stepTokens } = frame(start, SYSTEM, schema, model.contextTokens);
  const add = recentSteps(stepTokens);
  let best = ABSTAIN;
  return async (step) => {
    const { steps, windowed } = add(step);
    const user = `${task}\n${renderSteps(steps)}\nThe latest step is step ${step.number}.`;
    const reply = await model.ask({ system: SYSTEM, user, schema });
    const answer = { step: step.number, ...explained(reply) };
    if (reply.decisive && (best.step === null || answer.confidence > best.confidence))
      best = answer;
    return { ...best, windowed };
  };
}

export const stepByStep: Method = {
  name: 'judge-step-by-step',
  description: 'A model is asked after each step, and the first step it blames is the answer.',
  needsModel: true,
  estimateTokens(run, contextTokens) {
    const { stepTokens, otherTokens } = frame(run, SYSTEM, schema, contextTokens);
    const add = recentSteps(stepTokens);
    return run.steps.reduce((sum, step) => sum + otherTokens + add(step).used, 0);
  },
  prepare(context) {
    const model = modelOf(context);
    return {
      async locate(run) {
        const next = watch(model, runStart(run));
        let answer = ABSTAIN;
        for (const step of run.steps) if (answer.step === null) answer = await next(step);
        return answer;
      },
      watch: (start) => watch(model, start),
    };
  },
};
