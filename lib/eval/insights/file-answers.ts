// The models' and people's answers that `faultline insights` counts shares from.
import path from 'node:path';
import { formatCount, plural } from '@/lib/core/format';
import { groupBy } from '@/lib/core/group-by';
import { sharesOf, type Share, type SharedRun } from '@/lib/core/insights/shares';
import { verdictSchema } from '@/lib/core/labels/answer';
import type { Label } from '@/lib/core/labels/label';
import { undefinedStatistic } from '@/lib/core/stats/statistic';
import type { Run } from '@/lib/core/trace/run';
import type { Problem } from '@/lib/formats';
import type { NamedRun } from '../predictions/parse-row';
import { fromRows, rowsByMethod, runFinder, UnknownRun } from '../predictions/read';
import { predictionRows, type Row } from '../predictions/rows';

type Answer = NonNullable<SharedRun['label']> & Pick<Label, 'assisted' | 'open'>;
/** By a run's id, or by its name in the file where its trace was not given. */
export type Answers = Map<string, Answer>;

/** The run that a row names, or a stand-in for one whose trace was not given. */
function namedIn(rows: Row[], runs: Run[]): Map<Row, NamedRun> {
  const find = runFinder(runs);
  const named = new Map<Row, NamedRun>();
  for (const row of rows) {
    const name = String(row.fields.run ?? '').trim();
    try {
      named.set(row, find(name));
    } catch (error) {
      // Any other fault is reported when the row is read.
      if (!(error instanceof UnknownRun)) continue;
      named.set(row, { id: name, sourceId: name, steps: { length: Infinity } });
    }
  }
  return named;
}

/** The answers in some files or folders, under `name`, or `name.method` where there are several. */
export async function readAnswers(
  name: string,
  paths: string[],
  runs: Run[],
  stepBase?: number,
): Promise<{ name: string; answers: Answers; rejected: Problem[] }[]> {
  const perFile = await Promise.all(
    paths.map(async (file) =>
      (await predictionRows(file)).map((row) =>
        paths.length > 1 ? { ...row, place: `${path.basename(file)} ${row.place ?? ''}` } : row,
      ),
    ),
  );
  return rowsByMethod(name, perFile.flat()).map(([method, rows]) => {
    const named = namedIn(rows, runs);
    const known = new Map([...runs, ...named.values()].map((run) => [run.id, run]));
    const { predictions, rejected } = fromRows(
      paths.join(', '),
      rows,
      [...known.values()],
      stepBase,
    );
    const verdicts = new Map([...named].map(([row, { id }]) => [id, row.fields.verdict]));
    const answers: Answers = new Map();
    for (const [id, { step, failureClass, taxonomy, findings = [], failure }] of predictions) {
      if (failure) continue;
      const verdict = verdictSchema.safeParse(verdicts.get(id)).data ?? (step ? 'decisive' : null);
      answers.set(id, { verdict, steps: step ? [step] : [], failureClass, taxonomy, findings });
    }
    return { name: method, answers, rejected };
  });
}

/** Each model's labels that came with the runs. One with no verdict and no finding is no answer. */
export function modelsOnRuns(runs: Run[]): [string, Answers][] {
  const given = runs.flatMap(({ id, labels }) =>
    labels
      .filter(({ origin, verdict, findings }) => origin === 'model' && (verdict ?? findings.length))
      .map((label) => ({ id, label })),
  );
  return [...groupBy(given, ({ label }) => label.source)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([source, own]) => [source, new Map(own.map(({ id, label }) => [id, label]))]);
}

/** People's one label on each run: the final one, else a ruling, else the first reviewer's by name. */
export function peopleOnRuns(runs: Run[]): Answers {
  const rank = ({ kind, verdict, source, annotator }: Label) =>
    [kind === 'final' ? 0 : kind === 'ruling' ? 1 : verdict ? 2 : 3, source, annotator].join(' ');
  return new Map(
    runs.flatMap(({ id, labels }) =>
      labels
        .filter(({ origin }) => origin === 'person' || origin === 'imported')
        .sort((a, b) => (rank(a) < rank(b) ? -1 : 1))
        .slice(0, 1)
        .map((label) => [id, label] as const),
    ),
  );
}

export interface ModelShares {
  /** Null where there are only people's labels. */
  model: string | null;
  /** The runs that the shares cover, and how many of them people labelled. */
  runs: number;
  labelled: number;
  shares: Record<string, Share>;
  notes: string[];
}

/** The shares among the runs on which a model answered, or with no model, those that people labelled. */
export function sharesFor(
  model: { name: string; answers: Answers } | undefined,
  people: Answers,
  labelledAtRandom: boolean,
): ModelShares {
  const ids = [...(model?.answers ?? people).keys()];
  const runs = ids.map((id) => ({ prediction: model?.answers.get(id), label: people.get(id) }));
  const labelled = runs.filter(({ label }) => label).length;
  const notBlind = runs.filter(({ label }) => label?.assisted || label?.open).length;
  const shares = sharesOf(runs, { labelledAtRandom: labelledAtRandom && !notBlind });
  if (labelledAtRandom && notBlind) {
    const why = `${formatCount(notBlind)} of people's labels were not made blind`;
    for (const share of Object.values(shares)) share.corrected = undefinedStatistic(why, labelled);
  }
  const outside = people.size - labelled;
  const notes = outside
    ? [`Left out: ${plural(outside, 'labelled run')} with no answer from ${model?.name}.`]
    : [];
  return { model: model?.name ?? null, runs: ids.length, labelled, shares, notes };
}
