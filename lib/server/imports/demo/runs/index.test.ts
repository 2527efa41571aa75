import { describe, expect, it } from 'vitest';
import { answerSchema, mentionedSteps } from '@/lib/core/labels/answer';
import { findClass } from '@/lib/core/labels/compare-classes';
import type { Label } from '@/lib/core/labels/label';
import { lengthBand } from '@/lib/core/trace/length';
import { runSchema } from '@/lib/core/trace/run';
import { partText } from '@/lib/core/trace/text';
import { DEMO_RUNS } from '.';

function state([a, b]: Label[]): string {
  if (!a || !b) return a ? 'one review' : 'none';
  if (a.verdict === 'compound' || b.verdict === 'compound') return 'compound';
  if (a.steps[0] !== b.steps[0]) return 'step';
  return a.failureClass === b.failureClass ? 'agreed' : 'class';
}

describe('the demo runs', () => {
  it.each(DEMO_RUNS)('$sourceId is a valid run whose labels point inside it', (run) => {
    runSchema.omit({ id: true }).parse(run);
    expect(run.grading!.some(({ passed }) => !passed)).toBe(run.outcome === 'failed');
    for (const label of run.labels) {
      expect(label.origin).toBe('synthetic');
      expect(answerSchema.safeParse(label).error).toBeUndefined();
      expect(findClass(label)).toBeDefined();
      expect(Math.max(...mentionedSteps(label))).toBeLessThanOrEqual(run.steps.length);
      for (const evidence of label.findings.flatMap((finding) => finding.evidence ?? [])) {
        const text = partText(run.steps[evidence.step! - 1]!.parts[evidence.part!]!);
        expect([...text].slice(evidence.start, evidence.end).join('')).toBe(evidence.quote);
      }
    }
  });

  it('cover every state of review and every kind of dispute', () => {
    expect(new Set(DEMO_RUNS.map((run) => state(run.labels)))).toEqual(
      new Set(['none', 'one review', 'agreed', 'step', 'class', 'compound']),
    );
  });

  it('include long runs, sub-agents and a success on a task that also failed', () => {
    expect(DEMO_RUNS.filter((run) => lengthBand(run.steps.length) === 'long')).toHaveLength(3);
    expect(DEMO_RUNS.some((run) => run.steps.some((step) => step.parent))).toBe(true);
    const success = DEMO_RUNS.find((run) => run.outcome === 'succeeded')!;
    const trials = DEMO_RUNS.filter((run) => run.taskId === success.taskId);
    expect(trials.map((run) => run.outcome).sort()).toEqual(['failed', 'succeeded']);
  });
});
