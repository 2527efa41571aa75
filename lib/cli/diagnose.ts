import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import { InvalidArgumentError, type Command } from 'commander';
import type { Diagnosis } from '@/lib/core/diagnosis/diagnosis';
import { diagnosisLine } from '@/lib/core/diagnosis/line';
import { vote } from '@/lib/core/diagnosis/vote';
import { Refusal } from '@/lib/core/errors';
import { formatCount, plural } from '@/lib/core/format';
import type { Run } from '@/lib/core/trace/run';
import { forEachAtOnce } from '@/lib/eval/at-once';
import type { FileRuns } from '@/lib/eval/corpus/file-runs';
import { prepareDiagnosis } from '@/lib/eval/diagnosis/diagnose-run';
import { tokensToReadOnce, usesModel } from '@/lib/eval/evaluation/plan';
import type { Method } from '@/lib/eval/method';
import { findMethod, METHODS } from '@/lib/eval/methods/registry';
import { trainedMethods } from '@/lib/eval/methods/trained/methods';
import { readModelFile, type ModelFile } from '@/lib/eval/methods/trained/model-file';
import { shareContext, type ModelClient } from '@/lib/eval/model/client';
import { readForDiagnosis, withDiagnosisOptions, type DiagnosisFlags } from './diagnosis-options';
import {
  checkSaved,
  modelFromFlags,
  wholeNumber,
  withModelOptions,
  type ModelFlags,
} from './eval-options';
import { printResult, say, sayAtMostEvery } from './output';

interface Flags extends DiagnosisFlags, ModelFlags {
  method?: string[];
  model?: string;
  panel?: boolean;
  seed: number;
  estimate?: boolean;
  json?: boolean;
}

const READY = METHODS.filter(({ learns }) => !learns).map(({ name }) => name);
const isMethod = (name: string) => METHODS.some((method) => method.name === name);

function methodList(text: string, earlier: string[] = []): string[] {
  const names = text.split(',').map((name) => name.trim());
  const unknown = names.find((name) => !isMethod(name) && !existsSync(name));
  if (unknown === undefined) return [...new Set([...earlier, ...names])];
  throw new InvalidArgumentError(
    `"${unknown}" is neither a model file nor one of: ${READY.join(', ')}.`,
  );
}

async function chosenMethods(
  flags: Flags,
  command: Command,
): Promise<{ methods: Method[]; saved?: ModelFile }> {
  const given = flags.method ?? [flags.model ?? 'rules'];
  const [file, another] = new Set([...given.filter((name) => !isMethod(name)), flags.model]);
  if (another) command.error('error: Give one model file at a time.');
  const saved = file ? await readModelFile(file) : undefined;
  const trained = saved ? trainedMethods(saved.model) : [];
  const methods = [...new Set(given.map((name) => (name === file ? 'trained' : name)))].map(
    (name) => trained.find((method) => method.name === name) ?? findMethod(name),
  );
  const learner = methods.find(({ learns }) => learns);
  if (learner) {
    command.error(
      `error: ${learner.name} learns from labels. Give a model file from \`faultline train\`, or one of: ${READY.join(', ')}.`,
    );
  }
  if (flags.panel && methods.length < 2) command.error('error: --panel needs two methods or more.');
  return { methods, saved };
}

async function estimate(files: FileRuns, runs: Run[], methods: Method[], room: number) {
  const promptTokens: Record<string, number> = {};
  for (const { name, estimateTokens = tokensToReadOnce } of methods.filter(usesModel)) {
    let sum = 0;
    for (const run of runs) sum += estimateTokens((await files.open(run)).run, room);
    promptTokens[name] = sum;
  }
  const lines = Object.entries(promptTokens).map(
    ([name, tokens]) => `${name}: up to about ${formatCount(tokens)} prompt tokens`,
  );
  return { promptTokens, lines: lines.length ? lines : ['None of these methods needs a model.'] };
}

function spent(model?: ModelClient): string {
  if (!model) return '';
  const { requests, promptTokens, replyTokens, cached } = model.usage;
  return ` Sent ${plural(requests, 'request')} for ${plural(promptTokens + replyTokens, 'token')}; ${formatCount(cached)} more came from the cache.`;
}

async function printDiagnoses(
  runs: Run[],
  diagnoseRun: (run: Run) => Promise<Diagnosis[]>,
  model?: ModelClient,
): Promise<void> {
  const print = promisify(process.stdout.write.bind(process.stdout));
  const progress = sayAtMostEvery(2000);
  let done = 0;
  const status = () =>
    `Diagnosed ${formatCount(done)} of ${plural(runs.length, 'run')}.${spent(model)}`;
  process.once('SIGINT', () => {
    say(`Stopped. ${status()}`);
    process.exit(130);
  });
  // `print` rejects with the same error.
  process.stdout.on('error', () => undefined);

  await forEachAtOnce(runs, model?.concurrency ?? 1, async (run) => {
    const diagnoses = await diagnoseRun(run);
    await print(diagnoses.map((diagnosis) => diagnosisLine(run, diagnosis)).join(''));
    const failures = diagnoses.filter(({ failed }) => failed);
    for (const { source, reason } of failures)
      say(`failed: ${source} on ${run.sourceId}: ${reason}`);
    if (failures.length) process.exitCode = 1;
    if (failures.length < diagnoses.length) done++;
    progress(status());
  })
    .catch((error: NodeJS.ErrnoException) => {
      // It is not an error when a reader such as `head` stops early.
      if (error.code !== 'EPIPE') throw error;
    })
    .finally(() => say(status()));
}

async function diagnose(paths: string[], flags: Flags, command: Command): Promise<void> {
  const { methods, saved } = await chosenMethods(flags, command);
  const model = methods.some(usesModel) || saved?.embeddingName ? modelFromFlags(flags) : undefined;
  if (saved) checkSaved(saved, { model, withReference: flags.withReference });
  const judge = methods.find(({ needsModel }) => needsModel);
  if (judge && !model && !flags.estimate) {
    throw new Refusal(
      'invalid',
      `${judge.name} needs a model endpoint: set FAULTLINE_MODEL_URL and FAULTLINE_MODEL_NAME. The method rules needs none.`,
    );
  }

  const { files, briefing, constraints } = await readForDiagnosis(paths, flags);
  try {
    const runs = files.runs.filter(({ outcome }) => outcome !== 'succeeded');
    const room = model?.contextTokens ?? shareContext(flags.context).promptTokens;
    const { promptTokens, lines } = await estimate(files, runs, methods, room);
    const scope = `${plural(runs.length, 'run')} to diagnose, leaving out ${formatCount(files.runs.length - runs.length)} that succeeded.`;
    if (flags.estimate) {
      return printResult(flags, { runs: runs.length, promptTokens }, scope, ...lines);
    }
    [scope, ...lines].forEach(say);

    const { seed } = flags;
    const context = { seed, model, briefing, constraints, training: [] };
    const ready = await Promise.all(methods.map((method) => prepareDiagnosis(method, context)));
    const diagnoseRun = async (listed: Run) => {
      const { run, aids } = await files.open(listed);
      const answers: Diagnosis[] = [];
      for (const answer of ready) answers.push(await answer(run, aids));
      return flags.panel ? [...answers, vote(answers)] : answers;
    };
    await printDiagnoses(runs, diagnoseRun, model);
  } finally {
    await files.close();
  }
}

export function register(program: Command): void {
  const command = withDiagnosisOptions(program.command('diagnose'))
    .description('Print the step that broke each failed run, with no labels and no database')
    .option(
      '--method <names>',
      `any of ${READY.join(', ')}, or a model file (default: rules)`,
      methodList,
    )
    .option('--model <file>', 'a model written by `train`, for the trained methods')
    .option('--panel', "also print the methods' vote on each run")
    .option('--seed <n>', 'for the method random', wholeNumber(0), 0)
    .option('--estimate', 'print the tokens that would be sent, and send nothing')
    .option('--json', 'print the estimate as JSON; diagnoses always are');
  withModelOptions(command).action(diagnose);
}
