import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { Option, type Command } from 'commander';
import { ABLATION_KINDS, type AblationKind } from '@/lib/core/evaluation/report';
import { fieldTableId } from '@/lib/core/evaluation/tables';
import { formatCount } from '@/lib/core/format';
import { SPLITS, type Split } from '@/lib/core/release/splits';
import type { Predictions } from '@/lib/eval/answers';
import { loadCorpus } from '@/lib/eval/corpus/load';
import { evaluate, type EvaluateOptions } from '@/lib/eval/evaluation/evaluate';
import { estimatePromptTokens, planEvaluation, usesModel } from '@/lib/eval/evaluation/plan';
import { ERROR_RESULTS, HEURISTICS } from '@/lib/eval/methods/heuristics';
import { findMethod, METHODS } from '@/lib/eval/methods/registry';
import { trainedMethods } from '@/lib/eval/methods/trained/methods';
import { readModelFile, type ModelFile } from '@/lib/eval/methods/trained/model-file';
import { shareContext } from '@/lib/eval/model/client';
import { writeReportFiles } from '@/lib/eval/report/files';
import { textReport } from '@/lib/eval/report/text';
import { readConstraintsFile, readToolsFile } from './diagnosis-files';
import {
  checkSaved,
  listOf,
  modelFromFlags,
  wholeNumber,
  withLearningOptions,
  type LearningFlags,
} from './eval-options';
import { readOptions, reportProblems } from './input';
import { printResult, say, sayAtMostEvery } from './output';
import { predictionsFromFiles } from './predictions-files';

interface Flags extends LearningFlags {
  method?: string[];
  model?: string;
  predictions?: string[];
  constraints?: string;
  tools?: string;
  withGrading?: boolean;
  folds?: number;
  split?: Split | 'all';
  skipTrainedTasks?: boolean;
  shuffleLabels?: boolean;
  leadTime?: boolean;
  ablate?: AblationKind[];
  seeds?: number;
  time?: boolean;
  baseline?: string;
  by?: string[];
  estimate?: boolean;
  full?: boolean;
  out?: string;
}

const DEFAULT_METHODS = HEURISTICS.map(({ name }) => name);

function chosenMethods(
  flags: Flags,
  predictions: Record<string, Predictions>,
  saved?: ModelFile,
): Pick<EvaluateOptions, 'methods' | 'unlisted'> {
  const plain = !flags.method && !saved && !flags.predictions;
  const names = flags.method ?? (plain ? DEFAULT_METHODS : saved ? ['trained'] : []);
  const baseline = METHODS.map(({ name }) => name).filter(
    (name) => name === flags.baseline && !Object.hasOwn(predictions, name),
  );
  const trained = trainedMethods(saved?.model ?? flags.encoding);
  return {
    methods: [...new Set([...names, ...baseline])].map(
      (name) => trained.find((method) => method.name === name) ?? findMethod(name),
    ),
    // Scripts read these two from the JSON of a plain `eval`.
    unlisted: plain ? ERROR_RESULTS : [],
  };
}

/** The ids of the tables that the flags ask for. */
function askedTables({ by = [], baseline, leadTime }: Flags): string[] {
  return [
    ...by.map(fieldTableId),
    ...(baseline ? ['length-trend'] : []),
    ...(leadTime ? ['lead-time'] : []),
  ];
}

async function run(paths: string[], flags: Flags, command: Command): Promise<void> {
  if (flags.seeds && !flags.ablate)
    command.error('error: --seeds repeats ablations. Add --ablate.');
  const progress = sayAtMostEvery(15_000);
  const saved = flags.model ? await readModelFile(flags.model) : undefined;
  const { corpus, problems } = await loadCorpus(paths, readOptions(flags));
  reportProblems(problems);
  corpus.runs.forEach(await readToolsFile(flags.tools));
  const predictions = await predictionsFromFiles(corpus, flags);
  const options: EvaluateOptions = {
    ...flags,
    saved,
    ...chosenMethods(flags, predictions, saved),
    model: modelFromFlags(flags),
    predictions,
    constraints: (await readConstraintsFile(flags.constraints)).text,
    shuffle: flags.shuffleLabels,
    ablations: flags.ablate,
    onProgress: ({ stage, done, total }) =>
      progress(`${stage}: ${formatCount(done)} of ${formatCount(total)} answers`),
  };
  if (saved) checkSaved(saved, options);
  if (options.model && flags.method?.includes('lifecycle')) {
    say('lifecycle uses rules alone. The method that adds the model is lifecycle-judge.');
  }

  if (flags.estimate || (options.model && options.methods.some(usesModel))) {
    const room = options.model?.contextTokens ?? shareContext(flags.context).promptTokens;
    const plan = planEvaluation(corpus, options);
    const promptTokens = estimatePromptTokens(
      plan,
      options.methods,
      room,
      flags.withReference,
      flags.withGrading,
    );
    const lines = Object.entries(promptTokens).map(
      ([name, tokens]) => `${name}: up to about ${formatCount(tokens)} prompt tokens`,
    );
    if (flags.estimate) {
      const text = lines.join('\n') || 'None of these methods needs a model.';
      return printResult(flags, { promptTokens }, text);
    }
    lines.forEach(say);
  }

  // A folder that cannot be made should fail before the work, not after it.
  if (flags.out) await mkdir(flags.out, { recursive: true });
  const evaluation = await evaluate(corpus, options);
  const { report } = evaluation;
  for (const warning of report.warnings) say(`warning: ${warning}`);
  if (report.failed.length) process.exitCode = 1;
  if (flags.out) {
    await writeReportFiles(flags.out, evaluation);
    say(
      `Wrote ${path.join(flags.out, 'report.html')}, with JSON, CSV, LaTeX and predictions beside it.`,
    );
  }
  process.stdout.write(
    flags.json ? `${JSON.stringify(report)}\n` : textReport(report, flags.full, askedTables(flags)),
  );
}

export function register(program: Command): void {
  const names = METHODS.map((method) => method.name);
  const another = (value: string, earlier: string[] = []) => [...earlier, value];
  withLearningOptions(program.command('eval'))
    .description('Score attribution methods on a release or on labelled runs, with no database')
    .option(
      '--method <names>',
      `any of ${names.join(', ')} (default: ${DEFAULT_METHODS.join(', ')}). trained is no better than trained-linear, its linear part`,
      listOf(names),
    )
    .addOption(new Option('--model <file>', 'a model written by `train`').conflicts('encoding'))
    .option(
      '--predictions <[name=]file>',
      "another method's answers, in JSON Lines or CSV, or a folder of such files",
      another,
    )
    .option(
      '--baseline <name>',
      'the method or predictions to compare the others with (default: position-prior)',
    )
    .option(
      '--by <field>',
      'accuracy by benchmark, model or any metadata field; may be repeated',
      another,
    )
    .option('--constraints <file>', 'for the methods that check constraints')
    .option('--tools <file>', 'tool schemas, for runs that lack them')
    .option('--with-grading', 'give methods the grading, which reveals the expected result')
    .option('--folds <n>', 'for cross-validation by task (default: 5)', wholeNumber(2))
    .addOption(
      new Option('--split <name>', 'score one split of a release').choices([...SPLITS, 'all']),
    )
    .option('--skip-trained-tasks', 'leave out the tasks that --model learnt from')
    .option('--shuffle-labels', 'a control: give each run the decisive step of another')
    .option('--lead-time', 'also replay runs to methods that need a model')
    .option('--no-lead-time', 'replay no run')
    .option('--ablate <kinds>', `any of ${ABLATION_KINDS.join(', ')}`, listOf(ABLATION_KINDS))
    .option('--seeds <n>', 'repeat the ablations with this many seeds', wholeNumber(1))
    .option('--time', 'measure seconds a run, which differ from one evaluation to the next')
    .option('--estimate', 'print the tokens that would be sent, and send nothing')
    .option('--full', 'print every table')
    .option('--out <dir>', 'write the report as HTML, JSON, CSV and LaTeX')
    .action(run);
}
