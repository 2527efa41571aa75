import type { CriticalNode, Draft, LuckFlag, Verdict } from './answer';

export const VERDICT_NAMES: Record<Verdict, string> = {
  decisive: 'Decisive step',
  compound: 'Compound',
  no_failure: 'No failure',
  undeterminable: 'Undeterminable',
};

export const NODE_KIND_NAMES: Record<CriticalNode['kind'], string> = {
  irreversible: 'Irreversible decision',
  external_call: 'External call',
  recovery: 'Recovery attempt',
  submission: 'Final submission',
};

export const LUCK_NAMES: Record<LuckFlag, string> = {
  wrong_source: 'Right answer from the wrong source',
  retries: 'Retries hid a bad plan',
  no_recovery: 'An error was never recovered from',
  stopped_early: 'Stopped early',
};

/** "Step 7", "Compound: steps 3, 9" or "No failure". */
export function describeVerdict({ verdict, steps }: Pick<Draft, 'verdict' | 'steps'>): string {
  if (verdict === null) return 'No verdict';
  if (verdict === 'decisive' && steps.length) return `Step ${steps[0]}`;
  if (verdict === 'compound' && steps.length) return `Compound: steps ${steps.join(', ')}`;
  return VERDICT_NAMES[verdict];
}
