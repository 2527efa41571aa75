import type { Label } from '@/lib/core/labels/label';
import type { Step } from '@/lib/core/trace/step';
import type { Prediction } from '@/lib/eval/answers';
import type { CorpusRun } from '@/lib/eval/corpus/cases';
import { evaluate, type EvaluateOptions } from '@/lib/eval/evaluation/evaluate';
import { findMethod } from '@/lib/eval/methods/registry';

export function textStep(number: number, text = `Step ${number}`, error = false): Step {
  const actor = number % 2 ? 'planner' : 'coder';
  const parts = [{ type: 'text' as const, text }];
  return { number, sourceRef: String(number), actor, role: 'agent', error, parts };
}

export function stepLabel(steps: number[], rest: Partial<Label> = {}): Label {
  const verdict = steps.length > 1 ? 'compound' : steps.length ? 'decisive' : null;
  return { origin: 'synthetic', source: 'Test', verdict, steps, findings: [], ...rest };
}

/** A run of ten steps, decisive at `step`, or successful when that is null. */
export function labelledRun(
  id: string,
  step: number | null,
  rest: Partial<CorpusRun> = {},
): CorpusRun {
  return {
    id,
    sourceId: `source-${id}`,
    task: `Task ${id}`,
    outcome: step ? 'failed' : 'succeeded',
    source: { name: 'Test' },
    steps: Array.from({ length: 10 }, (_, at) => textStep(at + 1)),
    labels: step ? [stepLabel([step])] : [],
    ...rest,
  };
}

export function evaluateRuns(
  runs: CorpusRun[],
  names: string[],
  options: Partial<EvaluateOptions> = {},
) {
  return evaluate({ runs, release: null }, { seed: 0, methods: names.map(findMethod), ...options });
}

/** The report on answers given by run id. */
export async function scoreAnswers(
  runs: CorpusRun[],
  answers: Record<string, Partial<Prediction>>,
) {
  const given = new Map(
    Object.entries(answers).map(([id, answer]) => [id, { step: null, confidence: 1, ...answer }]),
  );
  const { report } = await evaluateRuns(runs, [], { predictions: { given } });
  return { report, ...report.methods.given! };
}
