import { Refusal } from '@/lib/core/errors';
import type { Ablation, AblationKind, MethodReport, Report } from '@/lib/core/evaluation/report';
import packageJson from '@/package.json';
import { answerFolds, type AnswerOptions, type Predictions } from '../answers';
import { byField } from '../corpus/fields';
import type { Corpus } from '../corpus/load';
import { accuracy, leadTime } from '../measures/accuracy';
import { compareMethods, compareWithBaseline } from '../measures/compare';
import { costPerRun, costWarnings } from '../measures/cost';
import { groupMeasures } from '../measures/groups';
import { labelNoise } from '../measures/label-noise';
import { answered, meanOf, NO_DECISIVE, type Answered } from '../measures/sample';
import { compoundScores, findingScores } from '../measures/sets';
import { trailScores } from '../measures/trail';
import type { Method } from '../method';
import { positionPrior } from '../methods/heuristics';
import { METHODS } from '../methods/registry';
import type { Usage } from '../model/endpoint';
import { ablate } from './ablations';
import { checkFolds, failureLog, failureWarning } from './failures';
import { agreementNotes, answerWarnings, dataWarnings, describeData, methodNotes } from './notes';
import { planEvaluation, type Plan, type PlanOptions } from './plan';

export type EvaluateOptions = PlanOptions &
  Omit<AnswerOptions, 'onRun'> & {
    methods: Method[];
    /** Also scored, but left out of the tables of methods. */
    unlisted?: Method[];
    /** Answers made elsewhere, by the name to report them under. */
    predictions?: Record<string, Predictions>;
    ablations?: AblationKind[];
    /** How many seeds to repeat the ablations with, from `seed` upwards. */
    seeds?: number;
    /** The method or predictions that every other is compared with. By default, the position prior. */
    baseline?: string;
    /** Metadata fields to break accuracy down by. */
    by?: string[];
    /** Awaited after each answer. It may throw to stop the evaluation. */
    onProgress?(progress: { stage: string; done: number; total: number }): void | Promise<void>;
  };

export type Evaluation = {
  report: Report;
  /** Each method's answer on every scored run, in the same order for all. */
  answers: Map<string, Answered[]>;
};

function measure(description: string, items: Answered[], seed: number) {
  return {
    description,
    ...accuracy(items, seed),
    labelNoise: labelNoise(items, seed),
    compound: compoundScores(items, seed),
    findings: findingScores(items, seed),
    trail: trailScores(items, seed),
    leadTime: leadTime(items, seed),
    cost: costPerRun(items, seed),
  };
}

function spentSince(before: Usage, now: Usage): Usage | undefined {
  const spent = {
    requests: now.requests - before.requests,
    cached: now.cached - before.cached,
    promptTokens: now.promptTokens - before.promptTokens,
    replyTokens: now.replyTokens - before.replyTokens,
  };
  return spent.requests || spent.cached ? spent : undefined;
}

/**
 * The methods to run, or a refusal if one cannot run. The position prior is always added, and so is
 * a method that is named as the baseline.
 */
export function checkedMethods(options: EvaluateOptions): Method[] {
  const { methods, unlisted = [], model, predictions = {}, baseline } = options;
  const added = METHODS.filter(
    ({ name }) => name === baseline && !Object.hasOwn(predictions, name),
  );
  const all = [...methods, ...unlisted, positionPrior, ...added].filter(
    (method, at, list) => list.findIndex(({ name }) => name === method.name) === at,
  );
  for (const { name, needsModel, own } of all) {
    if (Object.hasOwn(predictions, name)) {
      throw new Refusal('invalid', `Predictions cannot take the name of the method ${name}.`);
    }
    if (needsModel && !model && !own) {
      throw new Refusal(
        'invalid',
        `${name} needs a model endpoint: set FAULTLINE_MODEL_URL and FAULTLINE_MODEL_NAME.`,
      );
    }
  }
  return all;
}

function checkBaseline(baseline: string, names: string[]): void {
  if (names.includes(baseline)) return;
  throw new Refusal(
    'invalid',
    `The baseline "${baseline}" is neither a method nor a predictions file. Scored here: ${names.join(', ')}.`,
  );
}

/** Refuses whatever can be known to fail before any method runs. */
export function checkEvaluation(
  corpus: Corpus,
  options: EvaluateOptions,
): { methods: Method[]; plan: Plan } {
  const methods = checkedMethods(options);
  checkBaseline(options.baseline ?? positionPrior.name, [
    ...methods.map(({ name }) => name),
    ...Object.keys(options.predictions ?? {}),
  ]);
  const plan = planEvaluation(corpus, options);
  checkFolds(methods, plan.folds);
  const scored = plan.folds.flatMap((fold) => fold.test);
  for (const field of options.by ?? []) byField(scored, field);
  return { methods, plan };
}

export async function evaluate(corpus: Corpus, options: EvaluateOptions): Promise<Evaluation> {
  const { seed, model, constraints, withReference = false, withGrading } = options;
  const { methods, plan } = checkEvaluation(corpus, options);
  const { baseline = positionPrior.name } = options;
  const unlisted = (options.unlisted ?? [])
    .map(({ name }) => name)
    .filter((name) => name !== baseline);
  const scored = plan.folds.flatMap((fold) => fold.test);
  const groups = groupMeasures(scored, corpus, options);
  const context = { seed, model, constraints, withReference, withGrading };
  const answers = new Map<string, Answered[]>();
  const reports = new Map<string, MethodReport>();
  const warnings = [...plan.warnings];
  const total = methods.length * scored.length;
  let done = 0;
  const { failed, progress, attempt } = failureLog((stage) =>
    options.onProgress?.({ stage, done, total }),
  );
  const modelsAsked = new Set<string>();

  function record(name: string, description: string, predictions: Predictions, usage?: Usage) {
    const items = answered(scored, predictions);
    const report = {
      ...measure(description, items, seed),
      ...groups.method(items),
      ...(unlisted.includes(name) && { unlisted: true }),
      usage,
    };
    answers.set(name, items);
    reports.set(name, report);
    warnings.push(...answerWarnings(name, report, items), ...costWarnings(name, items));
  }

  for (const method of methods) {
    const client = method.own?.model ?? model;
    const before = client && { ...client.usage };
    const predictions = await attempt(method.name, () =>
      answerFolds(method, plan.folds, {
        ...context,
        ...method.own,
        // Replaying costs a model a request a step, so that is done only when asked for.
        leadTime: options.leadTime ?? !method.needsModel,
        time: options.time,
        onRun() {
          done++;
          return progress(method.name);
        },
      }),
    );
    if (!predictions) continue;
    const usage = before && spentSince(before, client.usage);
    if (usage) modelsAsked.add(client.name);
    record(method.name, method.description, predictions, usage);
  }
  for (const [name, predictions] of Object.entries(options.predictions ?? {})) {
    record(name, 'Predictions read from a file.', predictions);
  }

  const ablations: Ablation[] = [];
  const foldsFor = (each: number) =>
    each === seed ? plan.folds : planEvaluation(corpus, { ...options, seed: each }).folds;
  for (const kind of options.ablations ?? []) {
    const onRun = () => progress(`${kind} ablation`);
    const working = methods.filter(({ name }) => reports.has(name) && !unlisted.includes(name));
    const rows = await attempt(`The ${kind} ablation`, () =>
      ablate(kind, working, foldsFor, { ...context, onRun }, options.seeds),
    );
    if (!rows) continue;
    const needs =
      kind === 'encoding' ? 'a trained method' : `labelled runs of more than one ${kind}`;
    if (!rows.length) warnings.push(`The ${kind} ablation needs ${needs}.`);
    ablations.push(...rows);
  }

  const decisive = scored.filter(({ truth }) => truth.kind === 'decisive');
  const comparisons = compareMethods([...answers], seed);
  const listed = new Map([...answers].filter(([name]) => !unlisted.includes(name)));
  const facts = {
    version: 1 as const,
    seed,
    versions: { faultline: packageJson.version, node: process.versions.node },
    release: corpus.release,
    model: [...modelsAsked].join(', ') || null,
    referenceGiven: withReference,
    gradingGiven: Boolean(withGrading),
    derivedLabels: decisive.filter(({ truth }) => 'derived' in truth).length,
    shuffledLabels: Boolean(options.shuffle),
    data: describeData(plan.cases),
    chance: meanOf(decisive, ({ run }) => 1 / run.steps.length, seed, NO_DECISIVE),
    humanAgreement: groups.people(),
    methods: Object.fromEntries(reports),
    comparisons,
    ...(listed.has(baseline) && {
      baseline: compareWithBaseline(baseline, listed, comparisons, seed),
    }),
    ablations,
    failed,
  };
  warnings.unshift(...failed.map(failureWarning));
  const notes = [
    ...plan.notes,
    ...agreementNotes(corpus),
    ...methodNotes(facts, Object.keys(options.predictions ?? {})),
  ];
  return {
    report: { ...facts, notes, warnings: [...dataWarnings(facts, scored), ...warnings] },
    answers,
  };
}
