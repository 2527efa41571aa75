import { defaultClass } from '@/lib/core/labels/compare-classes';
import type { Case } from '../corpus';
import { isTrainable } from '../folds';
import { blindRun } from '../method';
import { systemPrompt } from '../model/client';
import { allAtOnceQuestions, type AllAtOnceReply } from './all-at-once';

export type Chat = { messages: { role: 'system' | 'user' | 'assistant'; content: string }[] };

const CONFIDENCE = { low: 0.4, medium: 0.7, high: 0.9 };

function rightReply({ truth }: Case, from: number, to: number): AllAtOnceReply {
  if (truth.kind !== 'decisive' || truth.step < from || truth.step > to) return { step: null };
  const { label, step } = truth;
  return {
    reason: label.shouldHave ?? label.reason,
    class: defaultClass(label),
    confidence: label.confidence && CONFIDENCE[label.confidence],
    step,
  };
}

/** The very prompts of `judge-all-at-once` with their right replies, so a tuned model fits it. */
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
