import type { MethodReport, Report } from '@/lib/core/evaluation/report';
import { plural } from '@/lib/core/format';
import { groupBy } from '@/lib/core/group-by';
import { LENGTH_LIMITS } from '@/lib/core/trace/length';
import { sha256 } from '@/lib/formats/release/folder';
import { DERIVED_RULE, type Case } from '../corpus/cases';
import type { Corpus } from '../corpus/load';
import type { Answered } from '../measures/sample';

export function describeData(cases: Case[]): Report['data'] {
  const counted = (kind: string) => cases.filter(({ truth }) => truth.kind === kind).length;
  const reasons = cases.flatMap(({ truth }) => (truth.kind === 'none' ? [truth.reason] : []));
  const alternativesOf = ({ truth }: Case): number[] =>
    (truth.kind === 'decisive' && truth.label.alternatives) || [];
  const lines = cases.map((item) => {
    const { run, truth } = item;
    const marked = 'label' in truth ? truth.label.steps.join() : '';
    return `${run.id} ${truth.kind} ${[marked, ...alternativesOf(item)].join(' or ')}\n`;
  });
  return {
    digest: sha256(lines.join('')),
    runs: cases.length,
    tasks: new Set(cases.map((item) => item.group)).size,
    decisive: counted('decisive'),
    withAlternatives: cases.filter((item) => alternativesOf(item).length > 0).length,
    compound: counted('compound'),
    successful: counted('successful'),
    leftOut: Object.fromEntries(
      [...groupBy(reasons, (reason) => reason)].map(([reason, runs]) => [reason, runs.length]),
    ),
  };
}

function sentences(...lines: (string | false | undefined)[]): string[] {
  return lines.filter((line) => typeof line === 'string');
}

type Facts = Omit<Report, 'notes' | 'warnings'>;

export function agreementNotes({ projectAgreement }: Corpus): string[] {
  if (!projectAgreement) return [];
  return [
    projectAgreement.exact.value === null
      ? 'Agreement between annotators is not given: the release lacks the pairs of its unsettled ' +
        'runs, and does not record a figure for all pairs.'
      : "Agreement between annotators is the project's figure for all its pairs: in every split, " +
        'and on the unsettled runs that the release leaves out.',
  ];
}

export function methodNotes(facts: Facts, fromFiles: string[]): string[] {
  const { data, referenceGiven, gradingGiven, model } = facts;
  const unlisted = Object.keys(facts.methods).filter((name) => facts.methods[name]?.unlisted);
  const leftOut = Object.entries(data.leftOut).map(([reason, runs]) => `${runs} (${reason})`);
  return sentences(
    `Strict accuracy counts the ${plural(data.decisive, 'run')} with a decisive label. An ` +
      'abstention, an unusable reply and a missing prediction are each a miss.',
    leftOut.length > 0 && `Runs left out of it: ${leftOut.join(', ')}.`,
    data.decisive > 0 &&
      'Same-turn accuracy and accuracy with alternatives count the same runs. Labels that list an ' +
        `alternative: ${data.withAlternatives} of ${data.decisive}.`,
    'Intervals are 95% percentile bootstraps that resample whole tasks.',
    `A short run has up to ${LENGTH_LIMITS.short} steps, and a medium one up to ${LENGTH_LIMITS.medium}.`,
    referenceGiven && 'Methods were given the reference answer.',
    gradingGiven &&
      'Methods were given the grading, which reveals the outcome and the expected result.',
    !referenceGiven &&
      !gradingGiven &&
      'No method saw a label, an outcome or a reference answer of a run it was scored on.',
    fromFiles.length > 0 &&
      `That holds for the methods run here: what was seen in making ${fromFiles.join(', ')} is unknown.`,
    unlisted.length > 0 &&
      `Also scored, in the JSON and among all pairs only: ${unlisted.join(', ')}.`,
    model !== null && `The model was ${model}.`,
  );
}

/** The benchmarks that hold runs of one outcome only, when the data holds both. */
function oneSidedBenchmarks(cases: Case[]): string[] {
  const of = (kind: string) =>
    new Set(
      cases
        .filter(({ truth }) => truth.kind === kind)
        .map(({ run }) => run.benchmark ?? run.source.name),
    );
  const [failed, succeeded] = [of('decisive'), of('successful')];
  if (!failed.size || !succeeded.size) return [];
  return [...failed, ...succeeded].filter((name) => failed.has(name) !== succeeded.has(name));
}

export function dataWarnings(
  { data, derivedLabels, shuffledLabels }: Facts,
  cases: Case[],
): string[] {
  const oneSided = oneSidedBenchmarks(cases);
  const disputed = data.leftOut['labels disagree'] ?? 0;
  return sentences(
    shuffledLabels && 'The labels were shuffled between runs. This is a control, not a result.',
    derivedLabels > 0 &&
      `The decisive step of ${plural(derivedLabels, 'run')} is derived: ${DERIVED_RULE}.`,
    oneSided.length > 0 &&
      `Runs from ${oneSided.join(', ')} have only one outcome, so a method can avoid false ` +
        'attribution by telling benchmarks apart.',
    disputed > 0 &&
      `Labels disagree on ${plural(disputed, 'run')}, which are left out, so the rest are the ` +
        'easier ones. Add --label-source to score against one source.',
  );
}

export function answerWarnings(name: string, report: MethodReport, items: Answered[]): string[] {
  const { unusable, missing, windowed } = report;
  const first = items.find((item) => item.prediction.failure?.kind === 'unusable');
  const unanswered = items.reduce((sum, { prediction }) => sum + (prediction.unanswered ?? 0), 0);
  const unplaced = items.flatMap(({ prediction }) => prediction.unplaced ?? []);
  const counted = (kind: string) => {
    const succeeded = items.filter(
      ({ truth, prediction }) => truth.kind === 'successful' && prediction.failure?.kind === kind,
    );
    const all = items.filter(({ prediction }) => prediction.failure?.kind === kind);
    if (succeeded.length === all.length)
      return 'all successful, and left out of false attribution.';
    const except = `, except ${plural(succeeded.length, 'successful run')} left out of false attribution`;
    return `counted as misses${succeeded.length ? except : ''}.`;
  };
  return sentences(
    first &&
      `${name}: no usable reply on ${plural(unusable, 'run')}, ${counted('unusable')} ` +
        `On run ${first.run.sourceId}: ${first.prediction.failure?.message}`,
    missing > 0 && `${name}: no prediction for ${plural(missing, 'run')}, ${counted('missing')}`,
    unanswered > 0 &&
      `${name}: no usable reply at ${plural(unanswered, 'step')} in flight, counted as no warning.`,
    unplaced.length > 0 &&
      `${name}: ${plural(unplaced.length, 'finding')} named a span that is no step of its run, ` +
        `such as "${unplaced[0]?.location}", counted as a wrong place.`,
    windowed > 0 &&
      `${name}: ${plural(windowed, 'run')} did not fit the model's context and were windowed.`,
  );
}
