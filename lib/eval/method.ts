import { Refusal } from '@/lib/core/errors';
import type { Diagnosis } from '@/lib/core/diagnosis/diagnosis';
import type { Answer, Verdict } from '@/lib/core/labels/answer';
import type { Evidence, Finding } from '@/lib/core/labels/finding';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import type { Grading } from '@/lib/core/trace/grading';
import type { Run, Tool } from '@/lib/core/trace/run';
import type { Step } from '@/lib/core/trace/step';
import type { ModelClient } from './model/client';

/** What is known of a run before its first step. It says nothing of the run's length. */
export type RunStart = { task: string; tools?: Tool[]; reference?: string };

/** A run as a method sees it: no label, outcome, score, source or metadata. */
export type BlindRun = RunStart & { steps: Step[]; grading?: Grading };

/** A ruling that a lead pinned, for a judge to follow. */
export type Precedent = { run: string; task: string; answer: Answer; note: string };

/** What a method may consult about one run, besides the run. */
export type Aids = {
  /** Never of this run's own task. */
  precedents?: Precedent[];
  /** A successful run of the same task. It shows the answer, so it is given only with the grading. */
  success?(): Promise<BlindRun | undefined>;
};

/** What a project tells its reviewers. */
export type Briefing = {
  guideline: string;
  guidelineVersion?: number;
  guidelineDigest?: string;
  taxonomy: Taxonomy;
  /** A lead's own words for one judge. */
  instructions?: string;
};

/** A method's answer on a run, or on the steps so far. */
export type Attribution = {
  /** The decisive step. Null abstains. */
  step: number | null;
  /**
   * From 0 to 1. On a finished run, how sure the method is of the step. On a run in progress, how
   * sure it is that the run has gone wrong.
   */
  confidence: number;
  /** The model gave no confidence. The one above only serves to rank, and is never shown as its own. */
  confidenceAssumed?: boolean;
  /**
   * A score for each step, higher for more suspect, from which top-k accuracy is computed. Left out
   * for a run in progress.
   */
  scores?: ArrayLike<number>;
  /** Every step named, when the method holds several to be independently sufficient. */
  steps?: number[];
  /** The responsible actor, when it is not the step's. */
  actor?: string;
  failureClass?: string;
  /** The taxonomy of `failureClass` and the findings' categories; the default one when absent. */
  taxonomy?: string;
  findings?: Finding[];
  /** One sentence that could be handed to the agent. */
  feedback?: string;
  /** Why there is no step, when the method says so. */
  verdict?: Extract<Verdict, 'no_failure' | 'undeterminable'>;
  alternatives?: number[];
  /** Why this is the answer. When absent, `feedback` stands for it. */
  reason?: string;
  /** From `verifyQuote` or `quoteFrom`, so that each is in the trace. */
  quotes?: Evidence[];
  /** The steps that it opened, when it chose what to read. */
  stepsRead?: number[];
  votes?: Diagnosis['votes'];
  /** The run did not fit the model's context, so the model saw it in parts. */
  windowed?: boolean;
};

export const ABSTAIN: Attribution = { step: null, confidence: 0 };

/**
 * Takes a run's steps one at a time and answers after each. The time for a step must not grow with
 * the steps before it.
 */
export type Watcher = (step: Step) => Attribution | Promise<Attribution>;

/** A method that is ready to answer. */
export type Locator = {
  locate(run: BlindRun, aids?: Aids): Attribution | Promise<Attribution>;
  /** For methods that can answer on a run in progress, from the steps so far. */
  watch?(start: RunStart): Watcher;
};

/** A run to learn from. `step` is its decisive step, or null for a run that did not fail. */
export type Example = {
  run: BlindRun;
  /** Runs of one task share a group, and must stay together in any inner split. */
  group: string;
  step: number | null;
};

export type MethodContext = {
  seed: number;
  /** Present when the operator has set an endpoint. */
  model?: ModelClient;
  /** The text of the constraints file, for the methods that check constraints. */
  constraints?: string;
  /** When absent, the default guideline and taxonomy apply. */
  briefing?: Briefing;
  /** Empty unless the method `learns`. Never holds a task that the method is then scored on. */
  training: Example[];
};

export type Method = {
  name: string;
  /** One sentence for the report. */
  description: string;
  /** Changes whenever its prompt does. */
  promptVersion?: string;
  /** Learns from labelled runs, so it is cross-validated by task. */
  learns?: boolean;
  /** Cannot answer unless it has learnt from a decisive label. */
  needsLabels?: boolean;
  /** Cannot answer without a model endpoint. */
  needsModel?: boolean;
  /** A project's judge brings its own model and briefing to an evaluation. */
  own?: { model: ModelClient; briefing: Briefing };
  /**
   * The prompt tokens that it expects to send for a run. When absent, it is assumed to send the run
   * once.
   */
  estimateTokens?(run: BlindRun, contextTokens: number): number;
  prepare(context: MethodContext): Locator | Promise<Locator>;
};

/** Copies what a method may see, field by field, so that a new field of `Run` stays hidden. */
export function blindRun(
  run: Pick<Run, 'task' | 'tools' | 'steps' | 'reference' | 'grading'>,
  withReference = false,
  withGrading = false,
): BlindRun {
  return {
    task: run.task,
    steps: run.steps,
    ...(run.tools && { tools: run.tools }),
    ...(withReference && run.reference !== undefined && { reference: run.reference }),
    ...(withGrading && run.grading?.length && { grading: run.grading }),
  };
}

export function runStart({ steps: _steps, grading: _grading, ...start }: BlindRun): RunStart {
  return start;
}

/** Names the step with the highest score; the earliest, on a tie. */
export function byScores(scores: ArrayLike<number>, confidence = 0): Attribution {
  if (!scores.length) return ABSTAIN;
  let best = 0;
  for (let at = 1; at < scores.length; at++) if ((scores[at] ?? 0) > (scores[best] ?? 0)) best = at;
  return { step: best + 1, confidence, scores };
}

/** A watcher that keeps its most confident answer so far. */
export function highestSoFar(answer: (step: Step) => Attribution): (step: Step) => Attribution {
  let best = ABSTAIN;
  return (step) => {
    const latest = answer(step);
    if (latest.confidence > best.confidence) best = latest;
    return best;
  };
}

export function modelOf({ model }: MethodContext): ModelClient {
  if (model) return model;
  throw new Refusal(
    'invalid',
    'A judge needs a model: set FAULTLINE_MODEL_URL and FAULTLINE_MODEL_NAME.',
  );
}
