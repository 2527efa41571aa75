import { hash32 } from '@/lib/core/random';
import type { Step } from '@/lib/core/trace/step';
import { stepText } from '@/lib/core/trace/text';
import { distinctTerms, ends } from '../words';

/** How far each value lies from the mean of those before it, in deviations (Welford's update). */
function deviations(priorSpread: number): (value: number) => number {
  let count = 0;
  let mean = 0;
  let squares = 0;
  return (value) => {
    const gap = value - mean;
    const spread = Math.sqrt((squares + priorSpread ** 2) / (count || 1));
    const distance = count ? gap / spread : 0;
    mean += gap / ++count;
    squares += gap * (value - mean);
    return distance;
  };
}

/** The sum of surprises at which a step scores one half. */
const HALF_SCORE = 3;

/** Scores each step from 0 to 1 against those before it. A result's score goes to its action. */
export function anomalyScorer(task: string): (step: Step) => { step: number; confidence: number } {
  let action: number | undefined;
  const known = distinctTerms(ends(task, 4000));
  const texts = new Set<number>();
  const length = deviations(1);
  const novelty = deviations(0.3);
  return (step) => {
    const whole = stepText(step);
    const text = ends(whole, 4000);
    const terms = distinctTerms(text);
    const [knownBefore, textsBefore] = [known.size, texts.size];
    for (const term of terms) known.add(term);
    texts.add(hash32(text));
    const surprise =
      Math.abs(length(Math.log1p(whole.length))) +
      Math.max(0, novelty((known.size - knownBefore) / (terms.size || 1))) +
      (texts.size === textsBefore && step.role === 'agent' ? 1 : 0) +
      (step.error ? 2 : 0);
    if (step.role !== 'tool') action = step.number;
    return { step: action ?? step.number, confidence: surprise / (surprise + HALF_SCORE) };
  };
}
