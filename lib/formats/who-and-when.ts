import { z } from 'zod';
import type { Source } from '@/lib/core/trace/run';
import { MAGENTIC_ONE, isMagenticOne } from './agentrx';
import type { RecordFormat, StepDraft } from './format';
import { chatSteps } from './shared/chat';
import { asNumber, looseText, outcomeOf } from './shared/values';

export const WHO_AND_WHEN: Source = {
  name: 'Who&When',
  credit: 'Who&When (Zhang et al., 2025), github.com/ag2ai/Agents_Failure_Attribution',
  licence: 'MIT',
  mayReshare: true,
  mayTrain: true,
};

const recordSchema = z.object({
  history: z.array(z.unknown()),
  question: looseText,
  question_ID: looseText,
  ground_truth: looseText,
  level: looseText,
  is_correct: looseText,
  is_corrected: looseText,
  mistake_step: looseText,
  mistake_agent: looseText,
  mistake_reason: looseText,
  system_prompt: z.unknown().optional(),
});

/** In a group chat every other expert has the role "user", but none of them is a person. */
function asExpert(step: StepDraft): StepDraft {
  const isExpert = step.role === 'user' && !/^(user|human)$/i.test(step.actor);
  return isExpert ? { ...step, role: 'agent' } : step;
}

export const whoAndWhen: RecordFormat = {
  id: 'who-and-when',
  name: 'Who&When',
  unit: 'record',
  detect: (record) => 'history' in record && ('mistake_step' in record || 'question_ID' in record),
  *read(record, { defaultId }) {
    const data = recordSchema.parse(record);
    const steps = chatSteps(data.history).map(asExpert);
    const index = asNumber(data.mistake_step);
    const { mistake_agent: actor, mistake_reason: reason } = data;
    yield {
      type: 'run',
      run: {
        sourceId: defaultId,
        task: data.question,
        taskId: data.question_ID,
        benchmark: 'Who&When',
        agent: isMagenticOne(data.history) ? MAGENTIC_ONE : 'CaptainAgent',
        outcome: outcomeOf(data.is_correct ?? data.is_corrected),
        reference: data.ground_truth,
        source: WHO_AND_WHEN,
        metadata: { level: data.level, systemPrompts: data.system_prompt },
        steps,
        labels:
          index === undefined
            ? []
            : [
                {
                  source: WHO_AND_WHEN.name,
                  verdict: 'decisive',
                  steps: [index + 1],
                  actor,
                  reason,
                },
              ],
      },
    };
    if (index === undefined) {
      if (!data.mistake_step) return;
      const message = `The label's mistake_step, "${data.mistake_step}", is not a number.`;
      yield { type: 'rejected', message, aboutLabel: true };
      return;
    }
    const own = steps[index]?.actor;
    if (own && actor && own.toLowerCase() !== actor.toLowerCase()) {
      const message = `The label names ${actor}, but step ${index + 1} is by ${own}. It is kept as it is.`;
      yield { type: 'warning', message, aboutLabel: true };
    }
  },
};
