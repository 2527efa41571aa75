import type { Step } from '@/lib/core/trace/step';
import { ABSTAIN, type Attribution } from '../method';

/** Names the step with the highest score; the earliest, on a tie. */
export function byScores(scores: ArrayLike<number>, confidence = 0): Attribution {
  if (!scores.length) return ABSTAIN;
  let best = 0;
  for (let at = 1; at < scores.length; at++) if ((scores[at] ?? 0) > (scores[best] ?? 0)) best = at;
  return { step: best + 1, confidence, scores };
}

/** A causal form that stands by its surest answer so far. */
export function highestSoFar(answer: (step: Step) => Attribution): (step: Step) => Attribution {
  let best = ABSTAIN;
  return (step) => {
    const latest = answer(step);
    if (latest.confidence > best.confidence) best = latest;
    return best;
  };
}
