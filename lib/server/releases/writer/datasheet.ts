import { COHORT_NAMES, COHORTS } from '@/lib/core/agreement/cohorts';
import { explainLeniency } from '@/lib/core/agreement/explain';
import type { Report } from '@/lib/core/agreement/report';
import type { Summary } from '@/lib/core/agreement/summary';
import { recipeSchema } from '@/lib/core/api/batches';
import { describeRecipe, stratumName } from '@/lib/core/batches/describe-recipe';
import { formatPercent, plural } from '@/lib/core/format';
import { SLICES, SPLITS } from '@/lib/core/release/splits';
import { describeLeftOut, leftOutRows } from '@/lib/core/release/summary';
import { formatStatistic, type NumberStyle, type Statistic } from '@/lib/core/stats/statistic';
import type { ReleaseFacts } from './input';
import type { Tally } from './tally';

/** Users' text on one line, with nothing in it that Markdown or HTML would act on. */
function plain(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\\`*_[\]<>|~#$]|&(?=#?\w+;)/g, '\\$&');
}

type Cells = (string | number)[];

/** A table with no rows is left out. */
function table(head: string[], rows: Cells[]): string {
  if (rows.length === 0) return '';
  const line = (cells: Cells): string =>
    `| ${cells.map((cell) => plain(String(cell))).join(' | ')} |`;
  return [line(head), `|${' --- |'.repeat(head.length)}`, ...rows.map(line)].join('\n');
}

/** Joins the blocks that are present. */
function blocks(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

function cohortSection(title: string, summary: Summary): string {
  const { step, verdict, compound } = summary;
  const figures: [string, Statistic, NumberStyle][] = [
    ['Same step', step.exact, 'percent'],
    ['Same turn', step.sameTurn, 'percent'],
    ['With alternatives', step.withAlternatives, 'percent'],
    ['Within 1 step', step.within1, 'percent'],
    ['Within 3 steps', step.within3, 'percent'],
    ['Within 5 steps', step.within5, 'percent'],
    ['Cohen’s kappa on the step', step.kappa, 'decimal'],
    ['Krippendorff’s alpha on the step', step.alpha, 'decimal'],
    ['Alpha on the step’s position', step.alphaPosition, 'decimal'],
    ['Kappa with chance set by run length', step.kappaByLength, 'decimal'],
    ['Same verdict', verdict.exact, 'percent'],
    ['Alpha on the verdict', verdict.alpha, 'decimal'],
    ['Same class', summary.class.exact, 'percent'],
    ['Alpha on the class', summary.class.alpha, 'decimal'],
    ['Same compound flag', compound.exact, 'percent'],
  ];
  return blocks(
    `### ${title}`,
    `${plural(summary.pairs, 'pair')} from ${plural(summary.reviewers, 'reviewer')}; the headline figure is ${summary.headline}. The step figures leave out ${plural(summary.leftOutPairs, 'pair')} in which a verdict is not decisive. Intervals are 95%, from ${plural(summary.method.resamples, 'bootstrap resample')} with seed ${summary.method.seed}.`,
    table(
      ['Statistic', 'Value'],
      figures.map(([name, figure, style]) => [name, formatStatistic(figure, style)]),
    ),
    explainLeniency(summary) ?? false,
  );
}

function agreementSection(report: Report): string {
  const [only, ...more] = report.pooled;
  return blocks(
    '## Agreement',
    'Measured before adjudication, on every run whose reviews were all in. That includes disputed runs that this release leaves out, and the finished pairs of runs that were later asked for more reviews. Runs with fewer than two finished reviews are left out.',
    only
      ? cohortSection(COHORT_NAMES[more.length ? 'blind' : only], report)
      : 'No run has two blind reviews, so agreement cannot be measured.',
    ...COHORTS.map((cohort) => {
      const summary = report.apart[cohort];
      return summary && cohortSection(COHORT_NAMES[cohort], summary);
    }),
  );
}

function rate(count: number, of: number, whenEmpty: string): string {
  if (of === 0) return whenEmpty;
  return `${formatPercent(count / of, 1)} (${count} of ${of})`;
}

function contents({ leftOut }: ReleaseFacts, { counts, classes, rated }: Tally): string {
  const commonestClasses = [...classes].sort((a, b) => b[1] - a[1]);
  return blocks(
    '## Contents',
    table(
      ['What', 'Amount'],
      [
        ['Runs', counts.runs],
        ['Runs with a final label', counts.labels],
        ['Successful runs with no label', counts.runs - counts.labels],
        ['Runs whose trace is withheld', counts.withheld],
        ['Runs with redacted text', counts.redacted],
        ['Strict subset', counts.strict],
        ['Reviews', counts.reviews],
        ['Rulings', counts.rulings],
        ['Compound rate', rate(rated.compound, rated.labels, 'no final labels')],
        [
          'Adjudication rate',
          rate(rated.ruled, rated.settledHere, 'no label was settled in this project'),
        ],
      ],
    ),
    rated.labels < counts.labels &&
      `Both rates leave out ${plural(counts.labels - rated.labels, 'control')}: successful runs that were mixed in to check the reviewers.`,
    rated.settledHere < rated.labels &&
      `The adjudication rate leaves out ${plural(rated.labels - rated.settledHere, 'label')} imported as final, since how they were settled is not known.`,
    leftOut.awaitingAdjudication > 0 &&
      `Both rates are out of final labels, so they can be too low: they leave out ${plural(leftOut.awaitingAdjudication, 'run')} awaiting adjudication, where every compound case waits until it is ruled on.`,
    'The decisive step is the earliest step at which, had it been different, the run would most plausibly have succeeded. Steps count from 1. A label’s `alternatives` are steps that its authors found as defensible as the decisive one; strict figures ignore them. A compound run has two or more steps that are each enough to fail it. The strict subset holds the decisive labels, less those that rest solely on reviews made with a model’s suggestion in view.',
    table(['Verdict', 'Runs'], Object.entries(counts.verdicts).sort()),
    table(['Failure class', 'Runs'], commonestClasses),
  );
}

function sources(tally: Tally): string {
  const head = ['Source', 'Credit', 'Licence', 'Runs', 'Imported reviews'];
  const rows = tally
    .sources()
    .map(({ name, credit, licence, runs, reviews, ...terms }) => [
      ...[name, credit ?? 'not stated', licence ?? 'not stated', runs, reviews],
      ...[terms.mayReshare, terms.mayTrain].map((allowed) => (allowed ? 'yes' : 'no')),
    ]);
  return blocks(
    '## Sources and licences',
    table([...head, 'May be reshared', 'May be trained on'], rows),
    'A source that may not be reshared has its labels here without its traces, quotations or corrections, and a passage that a label copied from such a trace is replaced with […]. One that may not be trained on is absent from the training data.',
  );
}

function recipeText(stored: unknown): string {
  const recipe = recipeSchema.safeParse(stored).data;
  if (!recipe) return JSON.stringify(stored);
  const strata = recipe.strata.map(
    ({ values, drawn, population }) =>
      `${stratumName(recipe.stratifyBy, values)}: ${drawn} of ${population}`,
  );
  return describeRecipe(recipe) + (strata.length ? ` Strata: ${strata.join('; ')}.` : '');
}

function sampling({ batches, leftOut, exclusions }: ReleaseFacts): string {
  const drawn = batches.map(({ name, runs, recipe }) => [name, runs, recipeText(recipe)]);
  const cells = ({ reason, runs }: { reason: string; runs: number }): Cells => [reason, runs];
  return blocks(
    '## Sampling',
    table(['Batch', 'Runs drawn', 'Recipe'], drawn) ||
      'No batch was drawn: runs were reviewed as they were imported.',
    '## Exclusions',
    describeLeftOut(leftOut),
    table(['Reason', 'Runs'], leftOutRows(leftOut).map(cells)),
    table(['Reason given for excluding', 'Runs'], exclusions.map(cells)),
  );
}

const ORIGINS = {
  person: 'People in this project',
  imported: 'Imported data sets',
  model: 'Models',
  synthetic: 'Synthetic',
};

const BASES = {
  agreed: 'Reviewers agreed',
  single: 'One review, as policy asked',
  ruled: 'Ruling by an adjudicator',
  consensus: 'Consensus ruling by the two reviewers, with no third person',
  unconfirmed: 'Ruling by one of its reviewers, with nobody to confirm it',
  imported: 'Already final in the release that it was imported from',
  open: 'One person’s open label, which was not blind',
};

function labelling({ guideline, policy }: ReleaseFacts, tally: Tally): string {
  const { origins, bases, assisted } = tally.counts;
  const versions = Object.entries(tally.reviewsByGuideline).map(
    ([version, reviews]) => `${plural(reviews, 'review')} under version ${version}`,
  );
  return blocks(
    '## How the labels were made',
    guideline &&
      `The guideline is at version ${guideline.version}, in \`guideline.md\`.${versions.length ? ` There are ${versions.join(', ')}.` : ''}`,
    table(['Policy', 'Setting'], Object.entries(policy)),
    table(
      ['Origin', 'Final labels', 'Reviews'],
      Object.entries(ORIGINS).map(([key, name]) => [
        name,
        origins.labels[key] ?? 0,
        origins.reviews[key] ?? 0,
      ]),
    ),
    table(
      ['Settled by', 'Final labels'],
      Object.entries(BASES).map(([key, name]) => [name, bases[key] ?? 0]),
    ),
    `Made with a model’s suggestion in view, and marked \`assisted\`: ${plural(tally.assistedReviews, 'review')}, and ${plural(assisted, 'final label')} resting solely on such reviews. People appear under pseudonyms that are the same in every release of this project.`,
  );
}

function splits({ splits: { seed, validation, test } }: ReleaseFacts, { counts }: Tally): string {
  return blocks(
    '## Splits',
    `Each task is drawn into one split with seed ${seed}, aiming at ${100 - validation - test}% train, ${validation}% validation and ${test}% test. A task keeps its split as the corpus grows. The training runs whose \`slice\` is at most 25 are the 25% slice, and so on.`,
    table(
      ['Part', 'Runs'],
      [
        ...SPLITS.map((split) => [split, counts.splits[split] ?? 0]),
        ...SLICES.map((share) => [`${share}% training slice`, counts.slices[share] ?? 0]),
      ],
    ),
  );
}

/** The datasheet's section on licences, as a file of its own. */
export function licenceFile(tally: Tally): string {
  return `${blocks('# Licences', 'Each run and imported label is under the terms of its source.', sources(tally))}\n`;
}

const FILES = [
  ['runs.jsonl', 'One run a line, with its split and final label'],
  ['labels.jsonl', 'Final labels'],
  ['reviews.jsonl', 'The reviews behind them'],
  ['rulings.jsonl', 'Rulings, with their rationales'],
  ['splits.jsonl', 'Every run’s task, split and slice, withheld runs included'],
  ['schema/', 'A JSON Schema for each of those'],
  ['images/', 'Images, named by their SHA-256'],
  ['data/', 'One Parquet file a split'],
  ['exports/', 'CSV, the layouts of Who&When and TRAIL, and runs to replay'],
  ['training/', 'Supervised examples and preference pairs, where labels have corrections'],
  ['manifest.json', 'Checksums: run "faultline verify" on this folder'],
];

export function datasheet(facts: ReleaseFacts, tally: Tally, warnings: string[]): string {
  return blocks(
    `# ${plain(facts.project)} ${plain(facts.name)}`,
    'AI-agent runs, each failed one labelled with the step that broke it. Made with Faultline.',
    ...(facts.notes ?? '').split(/\n\s*\n/).map(plain),
    ...warnings.map((warning) => `> **Warning.** ${plain(warning)}`),
    contents(facts, tally),
    sources(tally),
    sampling(facts),
    labelling(facts, tally),
    agreementSection(facts.agreement),
    splits(facts, tally),
    '## Files',
    table(['Path', 'Holds'], FILES),
    '```python\nfrom datasets import load_dataset\ncorpus = load_dataset("path/to/this/folder")\n```\n',
  );
}
