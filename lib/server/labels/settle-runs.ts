import { answerSchema, type Draft } from '@/lib/core/labels/answer';
import { countedClass } from '@/lib/core/labels/compare-classes';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { disputeReasonSchema } from '@/lib/core/protocol/dispute';
import type { Policy } from '@/lib/core/protocol/policy';
import { extraReviewOrder, queueOrder } from '@/lib/core/protocol/queue';
import { settle, type Opinion, type RunFacts, type Settlement } from '@/lib/core/protocol/settle';
import type { Project } from '../platform/context';
import { json, type Db, type Prisma } from '../platform/db';
import { projectTaxonomies } from './current-guideline';
import { lockRuns } from './find-run';
import { HELD_BACK, UNFILTERED } from './visibility';

interface ReviewColumns {
  answer: Prisma.InputJsonValue;
  verdict: string | null;
  steps: number[];
  failureClass: string | null;
  taxonomy: string | null;
}

/** A review's answer, with the columns that repeat parts of it for queries. */
export function reviewColumns(answer: Draft): ReviewColumns {
  return {
    answer: json(answer),
    verdict: answer.verdict,
    steps: answer.steps,
    failureClass: answer.failureClass ?? null,
    taxonomy: answer.taxonomy ?? null,
  };
}

type StoredOpinion = Omit<Opinion, 'answer' | 'source'> & {
  answer: unknown;
  source: string | null;
};

type FactsRow = Omit<RunFacts, 'reviews' | 'ruling' | 'openLabel' | 'referral'> & {
  key: number;
  tolerance: number | null;
  referral: string | null;
  reviews: StoredOpinion[];
  ruling: StoredOpinion | null;
  openLabel: StoredOpinion | null;
};

export type StoredRunFacts = RunFacts & { key: number; tolerance: number | null };

/** What `settle` needs, in one query, since it runs inside every submit. */
export async function loadRunFacts(
  db: Db,
  project: Project,
  runIds: number[],
): Promise<StoredRunFacts[]> {
  const { runs, reviews, rulings } = UNFILTERED.settling;
  const rows = await db.$queryRaw<FactsRow[]>`
    SELECT r.id AS key, r.digest AS id, r."reviewsWanted", r.referral,
      (SELECT tolerance FROM "Batch" WHERE id = r."batchId") AS tolerance,
      r."exclusionReason" IS NOT NULL AS excluded,
      r."everPinned" OR r.purpose IN ('training', 'check') AS withheld,
      greatest(0, r."extraWanted" - (
        SELECT count(*) FROM ${reviews} WHERE "runId" = r.id AND kind = 'extra'
      ))::int AS "extraPending",
      (SELECT count(*) FROM "Assignment"
        WHERE "runId" = r.id AND state = 'active' AND kind <> 'calibration')::int AS leases,
      (SELECT coalesce(jsonb_agg(to_jsonb(v) ORDER BY v."submittedAt", v.id), '[]') FROM (
        SELECT id, "submittedAt", "reviewerKey", origin, source, assisted, answer
        FROM ${reviews} WHERE "runId" = r.id AND kind = 'standard') v) AS reviews,
      (SELECT to_jsonb(g) FROM (
        SELECT 'ruling' AS "reviewerKey", origin, source, assisted, answer, answer -> 'open' AS open
        FROM ${rulings} WHERE "runId" = r.id AND status = 'standing') g) AS ruling,
      (SELECT to_jsonb(o) FROM (
        SELECT "reviewerKey", origin, source, assisted, answer
        FROM ${reviews} WHERE "runId" = r.id AND kind = 'open'
        ORDER BY "submittedAt" DESC, id DESC LIMIT 1) o) AS "openLabel"
    FROM ${runs} r WHERE r.id = ANY(${runIds}::int[]) AND r."projectId" = ${project.id}`;

  const opinion = (stored: StoredOpinion): Opinion => ({
    ...stored,
    source: stored.source ?? project.name,
    answer: answerSchema.parse(stored.answer),
  });
  return rows.map((row) => ({
    ...row,
    referral: row.referral ? disputeReasonSchema.parse(row.referral) : null,
    reviews: row.reviews.map(opinion),
    ruling: row.ruling && opinion(row.ruling),
    openLabel: row.openLabel && opinion(row.openLabel),
  }));
}

export const SETTLE_CHUNK = 500;

export function settleUnder(
  run: StoredRunFacts,
  policy: Policy & { exploratory?: boolean },
  taxonomies: Taxonomy[],
): Settlement {
  return settle(run, { ...policy, tolerance: run.tolerance ?? policy.tolerance, taxonomies });
}

function columns(run: StoredRunFacts, project: Project, taxonomies: Taxonomy[]): object {
  const { policy, exploratory } = project;
  const settlement = settleUnder(run, { ...policy, exploratory }, taxonomies);
  const label = settlement.finalLabel;
  return {
    ...settlement,
    id: run.key,
    adjudicated: run.ruling !== null || run.referral !== null,
    reviewsIn: run.reviews.length,
    queueOrder:
      settlement.state === 'disputed' && run.extraPending > 0
        ? extraReviewOrder(run.id)
        : queueOrder(run.id, run.reviews.length + run.leases > 0),
    finalVerdict: label?.verdict,
    finalStep: label?.steps.length ? Math.min(...label.steps) : null,
    finalClass: label && countedClass(label, taxonomies),
  };
}

/**
 * Brings runs' derived columns into line with their reviews, rulings, leases and the policy. Call
 * it in the transaction that changed any of those. Closing a run shows its labels and locks its
 * reviews, unless `holdLabels` puts both off. They then stay held back until a lead shows them, or
 * the run is ruled on or reopened. `locked` says that the caller already holds the runs' locks.
 */
export async function settleRuns(
  db: Db,
  project: Project,
  runIds: number[],
  { holdLabels = false, locked = false } = {},
): Promise<void> {
  if (runIds.length === 0) return;
  const taxonomies = await projectTaxonomies(db, project.id);
  // In order of id, so that two callers cannot each wait for the other.
  const ordered = [...new Set(runIds)].sort((a, b) => a - b);
  for (let start = 0; start < ordered.length; start += SETTLE_CHUNK) {
    const ids = ordered.slice(start, start + SETTLE_CHUNK);
    if (!locked) await lockRuns(db, ids);
    const facts = await loadRunFacts(db, project, ids);
    const rows = JSON.stringify(facts.map((run) => columns(run, project, taxonomies)));
    await db.$executeRaw`
      WITH settled AS (
        UPDATE "Run" r SET
          state = s.state, "reviewsIn" = s."reviewsIn", "openSlots" = s."openSlots",
          "queueOrder" = s."queueOrder", "disputeReasons" = s."disputeReasons",
          distance = s.distance, "finalLabel" = s."finalLabel", "finalVerdict" = s."finalVerdict",
          "finalStep" = s."finalStep", "finalClass" = s."finalClass",
          "closedAt" = CASE WHEN s.closed THEN coalesce(r."closedAt", now()) END,
          "disputedAt" = CASE WHEN s.state <> 'disputed' THEN NULL
            WHEN r.state = 'disputed' THEN r."disputedAt" ELSE now() END,
          "labelsShown" = r."labelsShown"
            OR (s.closed AND (s.adjudicated OR NOT (${holdLabels}::boolean OR ${HELD_BACK})))
        FROM jsonb_to_recordset(${rows}::jsonb) AS s(
          id int, state "RunState", closed boolean, adjudicated boolean,
          "reviewsIn" int, "openSlots" int,
          "queueOrder" int, "disputeReasons" text[], distance int, "finalLabel" jsonb,
          "finalVerdict" text, "finalStep" int, "finalClass" text)
        WHERE r.id = s.id AND r.id = ANY(${ids}::int[])
        RETURNING r.id, s.closed AND r."labelsShown" AS final)
      UPDATE "Review" SET "lockedAt" = now()
      WHERE "runId" = ANY(ARRAY(SELECT id FROM settled WHERE final)) AND "lockedAt" IS NULL`;
  }
}
