import pLimit from 'p-limit';
import type { Finding } from '@/lib/core/labels/finding';
import type { Case } from './corpus/cases';
import { assertTasksApart, toExamples, type Fold } from './corpus/folds';
import {
  ABSTAIN,
  blindRun,
  runStart,
  type Attribution,
  type BlindRun,
  type Locator,
  type Method,
  type MethodContext,
} from './method';
import { metered } from './model/meter';
import { isUnusableReply } from './model/reply';

export const THRESHOLDS = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

/**
 * While a run is replayed step by step, the first answer whose confidence reaches a threshold. It
 * was given after step `at`, and blames `step`.
 */
export type Commitment = { at: number; step: number };

/** What one answer on a finished run took. A figure that is not known is left out. */
export type RunCost = {
  tokens?: number;
  seconds?: number;
  /** A reply came from the cache. It counts at what it first took, where that is known. */
  cached?: boolean;
};

/** What a method said about one run, as the measures need it. */
export type Prediction = Omit<Attribution, 'scores' | 'findings'> & {
  /** `location` is the span id, as written, of a finding that was placed by one. */
  findings?: (Finding & { location?: string })[];
  /** Findings whose span id is that of no step in the run. `index` is their place among all. */
  unplaced?: (Pick<Finding, 'category' | 'sourceCategory'> & { location: string; index: number })[];
  cost?: RunCost;
  /** The most suspect steps, best first, for a method that ranks them. */
  ranking?: number[];
  /** Why there is no answer, as opposed to a choice to abstain. */
  failure?: { kind: 'unusable' | 'missing'; message?: string };
  /** One entry for each of `THRESHOLDS` that was reached, when the run was replayed. */
  commitments?: Commitment[];
  /** The steps of that replay at which the model's reply could not be used. */
  unanswered?: number;
};

type Listed = Partial<Finding> & { location?: string };

/** A prediction's findings, placed or not, in the order in which they were given. */
export function listedFindings({ findings = [], unplaced = [] }: Prediction): Listed[] {
  const listed: Listed[] = [...findings];
  for (const { index, ...finding } of unplaced) listed.splice(index, 0, finding);
  return listed;
}

/** By run id. */
export type Predictions = Map<string, Prediction>;

export const MISSING: Prediction = { ...ABSTAIN, failure: { kind: 'missing' } };

const RANKED = 5;

function toPrediction({ scores, ...answer }: Attribution): Prediction {
  if (!scores || answer.step === null) return answer;
  const others = Array.from(scores, (score, at) => ({ score, step: at + 1 }))
    .filter(({ step }) => step !== answer.step)
    .sort((a, b) => b.score - a.score);
  return { ...answer, ranking: [answer.step, ...others.slice(0, RANKED - 1).map((o) => o.step)] };
}

async function tryAnswer(answer: () => Attribution | Promise<Attribution>): Promise<Prediction> {
  try {
    return toPrediction(await answer());
  } catch (error) {
    if (!isUnusableReply(error)) throw error;
    return { ...ABSTAIN, failure: { kind: 'unusable', message: error.message } };
  }
}

export type InFlight = Required<Pick<Prediction, 'commitments' | 'unanswered'>>;

/** Takes in the answer that was given after `at` steps. Answers must come in that order. */
export function takeAnswer(flight: InFlight, at: number, answer: Prediction): void {
  if (answer.failure) flight.unanswered++;
  if (answer.step === null) return;
  while (answer.confidence >= (THRESHOLDS[flight.commitments.length] ?? Infinity)) {
    flight.commitments.push({ at, step: answer.step });
  }
}

/**
 * Feeds a run to a method one step at a time. The method sees no later step, and is not told the
 * run's length.
 */
export async function replay(locator: Locator, run: BlindRun): Promise<Partial<InFlight>> {
  const watcher = locator.watch?.(runStart(run));
  if (!watcher) return {};
  const flight: InFlight = { commitments: [], unanswered: 0 };
  for (const step of run.steps) {
    takeAnswer(flight, step.number, await tryAnswer(() => watcher(step)));
    if (flight.commitments.length === THRESHOLDS.length) break;
  }
  return flight;
}

async function predict(locator: Locator, run: BlindRun, time?: boolean): Promise<Prediction> {
  const { value, cost, price } = await metered(() => tryAnswer(() => locator.locate(run)));
  const seconds = time ? price?.seconds : undefined;
  return {
    ...value,
    cost: { tokens: price?.tokens, seconds, cached: cost.cached ? true : undefined },
  };
}

export type AnswerOptions = Omit<MethodContext, 'training'> & {
  withReference?: boolean;
  withGrading?: boolean;
  leadTime?: boolean;
  /** Records the seconds that each answer takes, which differ from one evaluation to the next. */
  time?: boolean;
  /** Awaited after each run. It may throw to stop the work. */
  onRun?(): void | Promise<void>;
};

/**
 * A method's answer on every test run. A method that learns is trained afresh for each fold, on
 * that fold's training runs.
 */
export async function answerFolds(
  method: Method,
  folds: Fold[],
  { withReference, withGrading, leadTime, time, onRun, ...context }: AnswerOptions,
): Promise<Predictions> {
  const predictions: Predictions = new Map();
  // Runs that never wait for a model gain nothing from overlapping, and would be timed together.
  const waits = method.needsModel || context.model?.embeddingName;
  const limit = pLimit((waits && context.model?.concurrency) || 1);
  const passes = method.learns ? folds : [{ train: [], test: folds.flatMap((fold) => fold.test) }];
  for (const fold of passes) {
    assertTasksApart(fold);
    const training = toExamples(fold.train, withReference);
    const locator = await method.prepare({ ...context, training });
    const errors: unknown[] = [];
    const answer = async ({ run, truth }: Case) => {
      if (errors.length) return;
      const inFlight = Boolean(leadTime) && ['decisive', 'successful'].includes(truth.kind);
      const blind = blindRun(run, withReference, withGrading);
      const prediction = await predict(locator, blind, time);
      predictions.set(run.id, { ...prediction, ...(inFlight && (await replay(locator, blind))) });
      await onRun?.();
    };
    // Runs already under way finish first, so that what was paid for reaches the cache.
    await Promise.all(
      fold.test.map((item) => limit(() => answer(item).catch((error) => errors.push(error)))),
    );
    if (errors.length) throw errors[0];
  }
  return predictions;
}
