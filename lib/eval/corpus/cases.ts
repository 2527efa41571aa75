import { Refusal } from '@/lib/core/errors';
import { tidyAlternatives } from '@/lib/core/labels/answer';
import {
  countedClass,
  countedClassName,
  defaultClass,
  findClass,
  type Classed,
} from '@/lib/core/labels/compare-classes';
import type { Finding } from '@/lib/core/labels/finding';
import type { Label } from '@/lib/core/labels/label';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { seededRandom, shuffled } from '@/lib/core/random';
import type { Split } from '@/lib/core/release/splits';
import type { Run } from '@/lib/core/trace/run';
import type { Basis } from '@/lib/formats/release/lines';
import { withTasks, type Task } from './tasks';

/** A run, with what a release adds to it. */
export type CorpusRun = Run & { split?: Split; released?: { reviews: Label[]; basis?: Basis } };

/** `disputed`: the annotators differ, and the run is scored against one of them. */
export type Settled = 'agreed' | 'ruled' | 'disputed';

export type Truth =
  | { kind: 'decisive'; step: number; label: Label; derived?: true }
  | { kind: 'compound'; label: Label }
  | { kind: 'successful' }
  | { kind: 'none'; reason: string };

/** A run with what it is scored against. */
export type Case = Task & {
  run: Run;
  split?: Split;
  truth: Truth;
  /** Absent when the label rests on one review. */
  settled?: Settled;
  /** The name under which its label's class is counted. */
  className?: string;
  /** Every error marked in the run, when someone looked for them. */
  findings?: (Finding & { taxonomy?: string })[];
  /** Those of them that were marked at a span that is no step. */
  unplaced?: Label['unplaced'];
  /** Each annotator's own decisive step, and their alternatives to it. */
  reviews: { annotator: string; step: number; alternatives?: number[] }[];
};

export type TruthOptions = {
  /** Use only the labels credited to this source. */
  labelSource?: string;
  /** Give a run that has findings and no verdict a decisive step by rule. */
  derive?: boolean;
  /** A project's own taxonomies, for mapping its classes to the default ones. */
  taxonomies?: Taxonomy[];
};

export const DERIVED_RULE = 'the earliest finding of the highest impact marked in the run';

function derivedTruth(labels: Label[]): Truth | undefined {
  for (const impact of ['high', 'medium', 'low', undefined]) {
    const [first] = labels
      .flatMap((label) => label.findings.map((finding) => ({ label, finding })))
      .filter(({ finding }) => finding.impact === impact)
      .sort((a, b) => a.finding.step - b.finding.step);
    if (!first) continue;
    const { step, category } = first.finding;
    const label: Label = { ...first.label, steps: [step], failureClass: category };
    return { kind: 'decisive', step, label, derived: true };
  }
  return undefined;
}

/** The labels that a run is scored against: its final label, else its rulings, else its reviews. */
function decidingLabels(run: CorpusRun, labels: Label[], options: TruthOptions): Label[] {
  const answered = labels.filter((label) => label.verdict !== null);
  const finals = answered.filter((label) => label.kind === 'final');
  // In a release, a run with no final label was not settled, so its reviews are not used in place
  // of one.
  if (finals.length || (run.released && !options.labelSource)) return finals;
  const rulings = answered.filter((label) => label.kind === 'ruling');
  return rulings.length ? rulings : answered;
}

const answerOf = ({ verdict, steps }: Label): string => `${verdict} ${steps.toSorted().join()}`;

function truthOf(run: CorpusRun, labels: Label[], options: TruthOptions): Truth {
  const deciding = decidingLabels(run, labels, options);
  const answers = new Set(deciding.map(answerOf));
  if (answers.size > 1) return { kind: 'none', reason: 'labels disagree' };
  const label = deciding.find((candidate) => !candidate.assisted);
  if (deciding.length && !label) return { kind: 'none', reason: 'assisted label' };
  if (label?.open) return { kind: 'none', reason: 'open label' };
  const [step] = label?.steps ?? [];
  if (label?.verdict === 'decisive' && step) {
    // As in an agreed label, everyone's alternatives count, whichever review was read first.
    const listed = deciding.flatMap((each) => (each.assisted ? [] : (each.alternatives ?? [])));
    const alternatives = tidyAlternatives(listed, label.steps);
    return { kind: 'decisive', step, label: { ...label, alternatives } };
  }
  if (label?.verdict === 'compound') return { kind: 'compound', label };
  if (run.outcome === 'succeeded') return { kind: 'successful' };
  if (label) return { kind: 'none', reason: `verdict ${label.verdict}` };
  const unjudged = labels.filter((candidate) => candidate.verdict === null);
  const derived = options.derive ? derivedTruth(unjudged) : undefined;
  const lacking = options.labelSource ? `no label from ${options.labelSource}` : 'no final label';
  return derived ?? { kind: 'none', reason: unjudged.length ? 'findings only' : lacking };
}

/** Methods answer in the shared taxonomies, so a project's own class is scored through its mapping. */
function withSharedClass<T extends Classed>(label: T, own: Taxonomy[] = []): T {
  const mapped = !findClass(label) && defaultClass(label, own);
  return mapped ? { ...label, failureClass: mapped, taxonomy: undefined } : label;
}

function sharedFindings(
  { findings, taxonomy: given }: Label,
  own?: Taxonomy[],
): NonNullable<Case['findings']> {
  return findings.map((finding) => {
    const { failureClass, taxonomy } = withSharedClass(
      { failureClass: finding.category, taxonomy: given },
      own,
    );
    return { ...finding, category: failureClass, taxonomy };
  });
}

const RULED: (Basis | undefined)[] = ['ruled', 'consensus', 'unconfirmed'];

function howSettled(label: Label, reviews: Label[], basis?: Basis): Settled | undefined {
  if (label.kind === 'ruling' || (label.kind === 'final' && RULED.includes(basis))) return 'ruled';
  // A project's policy can count steps that lie close together as agreeing.
  if (basis === 'agreed') return 'agreed';
  if (reviews.length < 2) return undefined;
  if (reviews.every((review) => answerOf(review) === answerOf(label))) return 'agreed';
  return label.kind === 'final' ? 'ruled' : 'disputed';
}

const isBlind = (label: Label): boolean => !label.assisted && !label.open;

function toCase(corpusRun: CorpusRun, task: Task, options: TruthOptions): Case {
  const { split, released, ...run } = corpusRun;
  const everyLabel = [...run.labels, ...(released?.reviews ?? [])].filter(
    (label) => label.origin !== 'model',
  );
  const labels = everyLabel.filter(
    (label) => !options.labelSource || label.source === options.labelSource,
  );
  // People's agreement needs every pair, whichever source the methods are scored against.
  const reviews = everyLabel.filter(
    (label) => (label.kind ?? 'review') === 'review' && label.verdict !== null && isBlind(label),
  );
  const truth = run.steps.length
    ? truthOf(corpusRun, labels, options)
    : ({ kind: 'none', reason: 'no steps' } as const);
  const unassisted = labels.filter(isBlind);
  const finals = unassisted.filter((label) => label.kind === 'final');
  const marked = (finals.length ? finals : unassisted).filter(
    (label) => label.findings.length > 0 || label.verdict === null,
  );
  const counted = 'label' in truth ? countedClass(truth.label, options.taxonomies) : undefined;
  return {
    run,
    split,
    className: counted && countedClassName(counted, options.taxonomies),
    ...task,
    settled: 'label' in truth ? howSettled(truth.label, reviews, released?.basis) : undefined,
    truth:
      'label' in truth
        ? { ...truth, label: withSharedClass(truth.label, options.taxonomies) }
        : truth,
    unplaced: marked.flatMap((label) => label.unplaced ?? []),
    findings:
      marked.length && run.steps.length
        ? marked.flatMap((label) => sharedFindings(label, options.taxonomies))
        : undefined,
    reviews: reviews.flatMap(({ verdict, steps: [step], alternatives, annotator, source }) =>
      verdict === 'decisive' && step
        ? [
            {
              annotator: released ? (annotator ?? source) : credit(source, annotator),
              step,
              alternatives,
            },
          ]
        : [],
    ),
  };
}

function credit(source: string, annotator?: string): string {
  return annotator ? `${source}: ${annotator}` : source;
}

/** In the order of their ids, so that no result depends on the order of the files. */
export function toCases(runs: CorpusRun[], options: TruthOptions = {}): Case[] {
  const sources = new Set(
    runs.flatMap((run) => [...run.labels, ...(run.released?.reviews ?? [])].map((l) => l.source)),
  );
  if (options.labelSource && !sources.has(options.labelSource)) {
    const known = [...sources].join(', ') || 'none';
    throw new Refusal('invalid', `No label is from "${options.labelSource}". Sources: ${known}.`);
  }
  return withTasks(runs)
    .map(({ run, task }) => toCase(run, task, options))
    .sort((a, b) => (a.run.id < b.run.id ? -1 : 1));
}

/** Whether any measure looks at a method's answer on this run. */
export function isScored({ truth, findings, reviews }: Case): boolean {
  return truth.kind !== 'none' || findings !== undefined || reviews.length > 0;
}

/**
 * A control experiment: each failed run takes the decisive step of another, so a method can learn
 * only where such steps tend to be. Shorter runs draw first, from the steps that they are long
 * enough to have.
 */
export function shuffleLabels(cases: Case[], seed: number): Case[] {
  const random = seededRandom(`labels ${seed}`);
  const steps = cases.flatMap(({ truth }) => (truth.kind === 'decisive' ? [truth.step] : []));
  const pool = shuffled(steps, random);
  const drawn = new Map<Case, Truth>();
  for (const item of cases.toSorted((a, b) => a.run.steps.length - b.run.steps.length)) {
    if (item.truth.kind !== 'decisive') continue;
    const fitting = pool.flatMap((step, at) => (step <= item.run.steps.length ? [at] : []));
    const [step = 1] = pool.splice(fitting[Math.floor(random() * fitting.length)] ?? 0, 1);
    const label = { ...item.truth.label, steps: [step], actor: undefined, alternatives: undefined };
    drawn.set(item, { ...item.truth, step, label });
  }
  return cases.map((item) => {
    const truth = drawn.get(item) ?? item.truth;
    return { ...item, truth, settled: undefined, findings: undefined, reviews: [] };
  });
}
