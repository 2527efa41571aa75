import { createWriteStream } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import { toCases, type Case } from '@/lib/eval/corpus/cases';
import { isTrainable } from '@/lib/eval/corpus/folds';
import { loadCorpus } from '@/lib/eval/corpus/load';
import { fineTuningChats } from '@/lib/eval/methods/judges/all-at-once';
import { DEFAULT_ENCODINGS } from '@/lib/eval/methods/trained/encode';
import { trainModelFile } from '@/lib/eval/methods/trained/model-file';
import { shareContext } from '@/lib/eval/model/client';
import { modelFromFlags, withLearningOptions, type LearningFlags } from './eval-options';
import { readOptions, reportProblems } from './input';
import { printResult, say } from './output';

interface Flags extends LearningFlags {
  out: string;
  chat?: boolean;
  allSplits?: boolean;
}

function trainingCases(all: Case[], { allSplits }: Flags): Case[] {
  const open = all.filter(({ split }) => allSplits || !split || split === 'train');
  if (open.length < all.length) {
    say(`Held out ${plural(all.length - open.length, 'run')} of the validation and test splits.`);
  }
  const untrainable = open.filter((item) => item.run.source.mayTrain === false).length;
  if (untrainable)
    say(`warning: Left out ${plural(untrainable, 'run')} whose source forbids training.`);
  const cases = open.filter(isTrainable);
  if (cases.some((item) => item.truth.kind === 'decisive')) return cases;
  throw new Refusal('invalid', 'No run that may be trained on has a decisive label.');
}

async function train(paths: string[], flags: Flags): Promise<void> {
  const { out, seed, withReference, encoding: encodings = DEFAULT_ENCODINGS } = flags;
  const { corpus, problems } = await loadCorpus(paths, readOptions(flags));
  reportProblems(problems);
  const all = toCases(corpus.runs, { ...flags, taxonomies: corpus.taxonomies });
  const cases = trainingCases(all, flags);
  const model = modelFromFlags(flags);
  await mkdir(path.dirname(out), { recursive: true });
  if (flags.chat) {
    const room = model?.contextTokens ?? shareContext(flags.context).promptTokens;
    await pipeline(function* () {
      for (const chat of fineTuningChats(cases, room, withReference))
        yield `${JSON.stringify(chat)}\n`;
    }, createWriteStream(out));
  } else {
    const file = await trainModelFile(cases, { seed, encodings, withReference, model });
    await writeFile(out, `${JSON.stringify(file)}\n`);
    if (!file.model.gate) say('warning: With too few successful runs, the model never abstains.');
  }
  const decisive = cases.filter((item) => item.truth.kind === 'decisive').length;
  const result = { out, decisive, successful: cases.length - decisive, seed };
  const from = `${plural(decisive, 'failed run')} and ${plural(result.successful, 'successful run')}`;
  printResult(flags, result, `Wrote ${out} from ${from}.`);
}

export function register(program: Command): void {
  withLearningOptions(program.command('train'))
    .description('Train a model on a release or on labelled runs, for `eval --model`')
    .requiredOption('--out <file>', 'where to write the model')
    .option('--chat', 'write chat-format fine-tuning data instead of a model')
    .option('--all-splits', "also learn from a release's validation and test splits")
    .action(train);
}
