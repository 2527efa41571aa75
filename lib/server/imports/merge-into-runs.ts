import type { ImportOptions } from '@/lib/core/api/imports';
import { secondValueWarnings, type GivenFields } from '@/lib/core/imports/given-fields';
import { draftSchema } from '@/lib/core/labels/answer';
import type { Label } from '@/lib/core/labels/label';
import { reviewsFor } from '@/lib/core/protocol/queue';
import type { Grading } from '@/lib/core/trace/grading';
import type { Step } from '@/lib/core/trace/step';
import type { Problem } from '@/lib/formats';
import type { RunFacts } from '@/lib/formats/format';
import { FACT_FIELDS, missingFacts, outcomeConflict } from '@/lib/formats/pipeline/run-set';
import { problemAt } from '@/lib/formats/pipeline/problem';
import { addedFactsProblem } from '@/lib/formats/run-size';
import { lockRuns } from '../labels/find-run';
import { reviewColumns, settleRuns } from '../labels/settle-runs';
import { UNFILTERED } from '../labels/visibility';
import type { Project } from '../platform/context';
import { json, Prisma, type Db } from '../platform/db';
import { appendChecks } from './added-checks';
import { importDiagnoses } from './import-diagnoses';
import {
  emptyLabelState,
  loadLabelStates,
  loadSpellings,
  planLabel,
  storedOrigin,
} from './plan-labels';
import { addStepFacts } from './step-facts';
import type { StoredRun } from './stored-run';

/** The first half of the key of the lock on a project's set of runs. */
const RUNS_LOCK = 0x696d70;

export interface StoreOptions {
  labels?: ImportOptions['labels'];
  importId?: string;
  userId?: string | null;
  report?: (type: 'warning' | 'rejected', problem: Problem) => void;
}

/** Facts and labels for a run that is stored. */
export interface Addition {
  run: StoredRun;
  facts: RunFacts;
  set?: GivenFields;
  /** The run's steps as this source has them, for their usage and pointers. */
  steps?: Step[];
  labels: Label[];
  from: Pick<Problem, 'file' | 'place'>;
}

/** Empty fields of a run, or of its steps, that were given a value. */
export interface Filled {
  key: number;
  fields: string[];
}

export interface Merged {
  labels: number;
  diagnoses: number;
  filled: Filled[];
}

/** One batch at a time decides which runs are new, however many imports are going on. */
export async function lockRunSet(tx: Db, project: Project): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(${RUNS_LOCK}::int, ${project.id}::int)`;
}

type Fill = { key: number; added: RunFacts; checks: Grading };

/** What each addition gives its run's empty fields. Later additions see what earlier ones filled. */
function planFills(additions: Addition[], { report }: StoreOptions): Fill[] {
  return additions.flatMap(({ run, facts, set, from }) => {
    const conflict = outcomeConflict(run, facts);
    if (conflict) report?.('warning', problemAt(from, conflict));
    for (const text of secondValueWarnings(run, set)) report?.('warning', problemAt(from, text));
    const added = missingFacts(run, facts, set);
    if (!Object.keys(added).length) return [];
    const tooLarge = addedFactsProblem(run, added);
    if (tooLarge) {
      report?.('rejected', problemAt(from, tooLarge));
      return [];
    }
    const checks = added.grading?.slice(run.grading?.length) ?? [];
    Object.assign(run, added);
    return [{ key: run.key, added, checks }];
  });
}

async function fillFacts(tx: Db, fills: Fill[]): Promise<void> {
  if (!fills.length) return;
  const rows = new Map<number, RunFacts & { id: number }>();
  for (const { key, added } of fills) rows.set(key, { ...rows.get(key), ...added, id: key });
  const columns = [...FACT_FIELDS.filter((name) => name !== 'grading'), 'metadata'].map((name) =>
    Prisma.raw(`"${name}" = coalesce(s."${name}", r."${name}")`),
  );
  await tx.$executeRaw`
    UPDATE "Run" r SET ${Prisma.join(columns)}
    FROM json_populate_recordset(NULL::"Run", ${JSON.stringify([...rows.values()])}::json) s
    WHERE r.id = s.id AND r.id = ANY(${[...rows.keys()]}::int[])`;
  const succeeded = fills.flatMap(({ key, added }) => (added.outcome === 'succeeded' ? key : []));
  // It was queued only because its outcome was unknown.
  await tx.$executeRaw`
    UPDATE "Run" r SET "reviewsWanted" = 0
    WHERE id = ANY(${succeeded}::int[]) AND "batchId" IS NULL AND purpose = 'corpus'
      AND "closedAt" IS NULL AND NOT EXISTS (SELECT 1 FROM "Assignment" WHERE "runId" = r.id)`;
}

/** Adds the steps' facts, and records all that each run gained, which an undo takes out again. */
async function finishFills(
  tx: Db,
  project: Project,
  additions: Addition[],
  fills: Fill[],
  { importId, userId }: StoreOptions,
): Promise<Filled[]> {
  const given = additions.map(({ run, steps = [] }) => ({ runId: run.key, steps }));
  const fields = new Map<number, string[]>();
  const note = (key: number, names: string[]) =>
    fields.set(key, [...(fields.get(key) ?? []), ...names]);
  for (const { key, added } of fills) note(key, Object.keys(added));
  for (const { runId, name } of await addStepFacts(tx, given, importId)) note(runId, [name]);
  const filled = [...fields].map(([key, names]) => ({ key, fields: names }));
  const audit = filled.map(({ key, fields }) => ({
    ...{ action: 'run.fill', projectId: project.id, runId: key, userId },
    detail: { import: importId, fields },
  }));
  if (audit.length) await tx.auditEntry.createMany({ data: audit });
  return filled;
}

/** Returns the key of each new label's run. */
async function addLabels(
  tx: Db,
  project: Project,
  additions: Addition[],
  { labels: use = 'reviews', importId, report }: StoreOptions,
): Promise<number[]> {
  const labelled = additions.filter(({ labels }) => labels.length);
  if (!labelled.length) return [];
  const spelt = await loadSpellings(tx, project.id);
  const states = await loadLabelStates(
    tx,
    labelled.map(({ run }) => run.key),
  );
  const reviews: Prisma.ReviewCreateManyInput[] = [];
  const rulings: Prisma.RulingCreateManyInput[] = [];
  for (const { run, labels, from } of labelled) {
    const finalFirst = labels.toSorted(
      (a, b) => Number(b.kind === 'final') - Number(a.kind === 'final'),
    );
    for (const label of finalFirst) {
      const plan = planLabel(label, run.sourceId, states.get(run.key) ?? emptyLabelState(), use);
      if (plan.note) report?.(plan.note.type, problemAt(from, plan.note.message, true));
      const { source, annotator, assisted, scores } = label;
      const row = {
        projectId: project.id,
        runId: run.key,
        importId,
        origin: storedOrigin(label),
        source,
        assisted,
      };
      const answer = draftSchema.parse(label);
      if (plan.store === 'ruling') {
        // A label that was not blind must not come back as a strict one.
        const kept = { ...answer, ...(label.open && { open: true }) };
        rulings.push({ ...row, answer: json(kept), rationale: `The final label in ${source}.` });
      } else if ('key' in plan) {
        const own = {
          ...spelt({ reviewerKey: plan.key, source, annotator }),
          kind: plan.store,
          scores: scores && json(scores),
        };
        reviews.push({ ...row, ...own, ...reviewColumns(answer) });
      }
    }
  }
  if (rulings.length) await tx.ruling.createMany({ data: rulings });
  if (reviews.length) {
    await tx.review.createMany({ data: reviews });
    // A run outside the queue is complete all the same once the import brings all its reviews.
    const runs = labelled.map(({ run }) => ({
      id: run.key,
      wanted: reviewsFor(run.id, project.policy),
    }));
    await tx.$executeRaw`
      WITH completed AS (UPDATE "Run" r SET "reviewsWanted" = s.wanted
      FROM jsonb_to_recordset(${JSON.stringify(runs)}::jsonb) AS s(id int, wanted int)
      WHERE r.id = s.id AND r."reviewsWanted" = 0 AND r.outcome <> 'succeeded' AND r.purpose = 'corpus'
        AND s.wanted <= (
          SELECT count(*) FROM ${UNFILTERED.whoReviewed} v WHERE "runId" = r.id AND kind = 'standard')
      RETURNING r.id)
      UPDATE "Import" SET "completedRunIds" = "completedRunIds" || ARRAY(SELECT id FROM completed)
      WHERE id = ${importId ?? null} AND EXISTS (SELECT 1 FROM completed)`;
  }
  return [...reviews, ...rulings].map((row) => row.runId);
}

/** Fills stored runs' empty fields and adds the labels that they lack. Needs `lockRunSet`. */
export async function mergeIntoRuns(
  tx: Db,
  project: Project,
  additions: Addition[],
  options: StoreOptions,
): Promise<Merged> {
  const fills = planFills(additions, options);
  const changed = fills.map(({ key }) => key);
  // A claim, a save or a submit waits for its run's lock, so only runs that may change are locked.
  const keys = [
    ...changed,
    ...additions.flatMap(({ run, labels }) => (labels.length ? run.key : [])),
  ];
  if (keys.length) await lockRuns(tx, keys);
  await fillFacts(tx, fills);
  await appendChecks(tx, fills, options.importId);
  const filled = await finishFills(tx, project, additions, fills, options);
  if (!keys.length) return { labels: 0, diagnoses: 0, filled };
  const labelled = await addLabels(tx, project, additions, options);
  await settleRuns(tx, project, [...changed, ...labelled]);
  const ofModels = additions.flatMap(({ run, labels, from }) =>
    labels.flatMap((label) => (label.origin === 'model' ? { run, label, from } : [])),
  );
  const diagnoses = await importDiagnoses(tx, project.id, ofModels, options);
  return { labels: labelled.length, diagnoses, filled };
}
