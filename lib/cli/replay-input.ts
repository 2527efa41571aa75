// What `replay` works on: the runs, and methods' answers on them.
import { Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import { answerFolds, type Predictions } from '@/lib/eval/answers';
import { foldsByTask } from '@/lib/eval/corpus/folds';
import { toCases } from '@/lib/eval/corpus/cases';
import { loadCorpus, type Corpus } from '@/lib/eval/corpus/load';
import { findMethod } from '@/lib/eval/methods/registry';
import { runFinder } from '@/lib/eval/predictions/read';
import { predictionRows } from '@/lib/eval/predictions/rows';
import type { Subject } from '@/lib/eval/replay/experiment';
import { releasedReplays, toSubjects } from '@/lib/eval/replay/subjects';
import { sha256 } from '@/lib/formats/release/folder';
import { isObject } from '@/lib/formats/shared/values';
import { modelFromFlags } from './eval-options';
import { readOptions, reportProblems, type InputFlags } from './input';
import { say } from './output';
import { predictionFile, predictionsFromFiles } from './predictions-files';

export interface ReplayInputFlags extends InputFlags {
  run?: string[];
  method?: string[];
  predictions?: string[];
  withReference?: boolean;
  project?: string;
  search?: boolean;
  seed: number;
}

type ReplayInput = {
  release: Corpus['release'];
  /** A digest of where the runs came from. */
  data: string;
  subjects: Subject[];
  predictions: Record<string, Predictions>;
  warnings: string[];
};

const FOLDS = 5;

async function readRuns(paths: string[], flags: ReplayInputFlags) {
  const [first] = paths;
  if (first === undefined) {
    const { disputedRuns } = await import('./replay-project');
    const { slug, runs } = await disputedRuns(flags.project ?? '');
    // Disputes come and go, but a run's id always stands for the same steps.
    return { corpus: { runs, release: null }, origin: `disputes of ${slug}` };
  }
  const { corpus, problems } = await loadCorpus(paths, readOptions(flags));
  reportProblems(problems);
  if (corpus.release)
    return { corpus, origin: corpus.release.digest, released: await releasedReplays(first) };
  return {
    corpus,
    origin: corpus.runs
      .map(({ id }) => id)
      .sort()
      .join(),
  };
}

/** A method that learns is cross-validated, so it has never seen the task that it answers on. */
async function askMethod(name: string, corpus: Corpus, asked: Subject[], flags: ReplayInputFlags) {
  const { seed, withReference } = flags;
  const method = findMethod(name);
  const ids = new Set(asked.map(({ run }) => run.id));
  const cases = toCases(corpus.runs);
  const folds = foldsByTask(cases, FOLDS, seed)
    .map(({ train, test }) => ({ train, test: test.filter(({ run }) => ids.has(run.id)) }))
    .filter(({ test }) => test.length);
  if (method.learns && !cases.some(({ truth }) => truth.kind === 'decisive')) {
    throw new Refusal('invalid', `${name} learns from labels, and no run here has a settled one.`);
  }
  const model = method.needsModel ? modelFromFlags({}) : undefined;
  if (model) say(`Asking ${name} about ${plural(ids.size, 'run')}.`);
  return answerFolds(method, folds, { seed, model, withReference });
}

/** `diagnose` records what each method was shown. */
async function shownTheAnswer({ predictions = [], withReference }: ReplayInputFlags) {
  const shown = withReference ? ['The methods'] : [];
  for (const { file } of withReference ? [] : predictions.map(predictionFile)) {
    const saw = (await predictionRows(file)).some(
      ({ fields }) => isObject(fields.shown) && (fields.shown.reference || fields.shown.grading),
    );
    if (saw) shown.push(`A method in ${file}`);
  }
  return shown.map(
    (who) => `${who} saw the reference or the grading, which no agent in use would.`,
  );
}

export async function readReplayInput(
  paths: string[],
  flags: ReplayInputFlags,
): Promise<ReplayInput> {
  const { corpus, origin, released } = await readRuns(paths, flags);
  const findRun = runFinder(corpus.runs);
  const chosen = flags.run && new Set(flags.run.map((name) => findRun(name).id));
  const subjects = toSubjects(corpus, released?.ids).filter(
    ({ run }) => chosen?.has(run.id) ?? true,
  );

  const predictions = await predictionsFromFiles(corpus, flags);
  for (const name of flags.method ?? []) {
    if (Object.hasOwn(predictions, name)) {
      throw new Refusal('invalid', `A predictions file has the name of the method ${name}.`);
    }
    predictions[name] = await askMethod(name, corpus, subjects, flags);
  }

  const masked = subjects.filter(({ run }) => 'redacted' in run && run.redacted).length;
  const warnings = [
    released?.withheld &&
      `The release withholds ${plural(released.withheld, 'run')}, which cannot be rerun.`,
    flags.search &&
      released?.disputed &&
      `The release leaves out ${plural(released.disputed, 'disputed run')}. To search those, give --project and no path.`,
    masked && `Text is masked in ${plural(masked, 'run')}, and the command gets it masked.`,
    ...(await shownTheAnswer(flags)),
  ].filter((warning) => typeof warning === 'string');
  const data = sha256(origin).slice(0, 12);
  return { release: corpus.release, data, subjects, predictions, warnings };
}
