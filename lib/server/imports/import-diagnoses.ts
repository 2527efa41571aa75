import type { Diagnosis } from '@/lib/core/diagnosis/diagnosis';
import { outsideMethod, type FileLabel } from '@/lib/core/diagnosis/model-label';
import { plural } from '@/lib/core/format';
import { sameData } from '@/lib/core/json';
import type { Evidence } from '@/lib/core/labels/finding';
import type { Step } from '@/lib/core/trace/step';
import { verifyQuote } from '@/lib/eval/diagnosis/quote';
import type { Problem } from '@/lib/formats';
import { problemAt, secondLabelMessage } from '@/lib/formats/pipeline/problem';
import { checkLabelsSize, sizeProblem } from '@/lib/formats/run-size';
import { storeDiagnoses, type NewDiagnosis } from '../labels/store-diagnoses';
import { UNFILTERED } from '../labels/visibility';
import type { Db } from '../platform/db';
import { readStep } from '../steps/read-steps';

type Report = (type: 'warning' | 'rejected', problem: Problem) => void;

/** A model's label on a run. `key` is absent for a run that is not stored yet. */
interface Arrival {
  run: { key?: number; id: string; sourceId: string };
  label: FileLabel;
  from: Pick<Problem, 'file' | 'place'>;
}

function methodOf({ source, annotator }: FileLabel): string {
  return outsideMethod(annotator ?? source, 'imported');
}

function answerOf({ verdict, steps, failureClass, reason }: FileLabel): unknown[] {
  return [verdict, steps, failureClass, reason];
}

/** The labels that add something. An earlier answer stands, unless it is a call that failed. */
export async function newDiagnoses<T extends Arrival>(
  db: Db,
  given: T[],
  { report, importId }: { report?: Report; importId?: string },
): Promise<T[]> {
  if (!given.length) return [];
  const stored = await db.$queryRaw<{ runId: number; label: FileLabel; importId: string | null }[]>`
    SELECT "runId", label, "importId" FROM ${UNFILTERED.importing.diagnoses} d
    WHERE "runId" = ANY(${given.flatMap(({ run }) => run.key ?? [])}::int[])
      AND method = ANY(${[...new Set(given.map(({ label }) => methodOf(label)))]}::text[])`;
  const known = new Map(
    stored.map((row) => [
      `${row.runId} ${row.label.source}`,
      { label: row.label, mayReplace: row.label.failed && row.importId !== importId },
    ]),
  );
  return given.filter(({ run, label, from }) => {
    const key = `${run.key ?? run.id} ${methodOf(label)}`;
    const earlier = known.get(key);
    const tooLarge = sizeProblem(() => checkLabelsSize(run.sourceId, [label]));
    if (tooLarge) {
      report?.('rejected', problemAt(from, tooLarge, true));
      return false;
    }
    if (!earlier || (earlier.mayReplace && !label.failed)) {
      known.set(key, { label, mayReplace: false });
      return true;
    }
    if (!label.failed && !sameData(answerOf(earlier.label), answerOf(label))) {
      report?.('rejected', problemAt(from, secondLabelMessage(label, run.sourceId), true));
    }
    return false;
  });
}

/** A label as a diagnosis, with only the quotes that its run holds. */
export async function withCheckedQuotes(
  db: Db,
  runId: number,
  label: FileLabel,
): Promise<{ diagnosis: Diagnosis; dropped: number }> {
  const steps = new Map<number, Step>();
  let dropped = 0;
  async function check(quotes: Evidence[], own: number[]): Promise<Evidence[]> {
    const kept: Evidence[] = [];
    for (const { quote, step } of quotes) {
      let found: Evidence | undefined;
      for (const number of step ? [step] : own) {
        steps.set(number, steps.get(number) ?? (await readStep(db, runId, number)));
        found ??= verifyQuote(steps.get(number), quote);
      }
      if (found) kept.push(found);
      else dropped++;
    }
    return kept;
  }
  const diagnosis: Diagnosis = {
    ...label,
    quotes: await check(label.quotes ?? [], label.steps),
    findings: [],
  };
  for (const finding of label.findings) {
    const evidence = finding.evidence && (await check(finding.evidence, [finding.step]));
    diagnosis.findings.push({ ...finding, evidence });
  }
  return { diagnosis, dropped };
}

/** Stores models' labels as diagnoses, and returns how many were new. */
export async function importDiagnoses(
  tx: Db,
  projectId: number,
  given: (Arrival & { run: { key: number } })[],
  options: { report?: Report; importId?: string },
): Promise<number> {
  const rows: NewDiagnosis[] = [];
  for (const { run, label, from } of await newDiagnoses(tx, given, options)) {
    const named = { ...label, source: methodOf(label), annotator: undefined, kind: undefined };
    const { diagnosis, dropped } = await withCheckedQuotes(tx, run.key, named);
    rows.push({ runId: run.key, diagnosis, importId: options.importId });
    if (!dropped) continue;
    const message = `The diagnosis of run "${run.sourceId}" is kept without ${plural(dropped, 'quote')} that its steps do not hold.`;
    options.report?.('warning', problemAt(from, message, true));
  }
  await storeDiagnoses(tx, projectId, rows);
  return rows.length;
}
