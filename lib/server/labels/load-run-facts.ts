import { answerSchema } from '@/lib/core/labels/answer';
import { disputeReasonSchema } from '@/lib/core/protocol/dispute';
import type { Opinion } from '@/lib/core/protocol/final-label';
import type { RunFacts } from '@/lib/core/protocol/settle';
import type { Project } from '../platform/context';
import type { Db } from '../platform/db';

type StoredOpinion = Omit<Opinion, 'answer' | 'source'> & {
  answer: unknown;
  source: string | null;
};

type FactsRow = Omit<RunFacts, 'reviews' | 'ruling' | 'referral'> & {
  key: number;
  tolerance: number | null;
  referral: string | null;
  reviews: StoredOpinion[];
  ruling: StoredOpinion | null;
};

export type StoredRunFacts = RunFacts & { key: number; tolerance: number | null };

/** What `settle` needs, in one query, since it runs inside every submit. */
export async function loadRunFacts(
  db: Db,
  project: Project,
  runIds: number[],
): Promise<StoredRunFacts[]> {
  const rows = await db.$queryRaw<FactsRow[]>`
    SELECT r.id AS key, r.digest AS id, r."reviewsWanted", r.referral,
      (SELECT tolerance FROM "Batch" WHERE id = r."batchId") AS tolerance,
      r."exclusionReason" IS NOT NULL AS excluded,
      r."everPinned" OR r.purpose IN ('training', 'check') AS withheld,
      greatest(0, r."extraWanted" - (
        SELECT count(*) FROM "Review" WHERE "runId" = r.id AND kind = 'extra'
      ))::int AS "extraPending",
      (SELECT count(*) FROM "Assignment"
        WHERE "runId" = r.id AND state = 'active' AND kind <> 'calibration')::int AS leases,
      (SELECT coalesce(jsonb_agg(to_jsonb(v) ORDER BY v."submittedAt", v.id), '[]') FROM (
        SELECT id, "submittedAt", "reviewerKey", origin, source, assisted, answer
        FROM "Review" WHERE "runId" = r.id AND kind = 'standard') v) AS reviews,
      (SELECT to_jsonb(g) FROM (
        SELECT 'ruling' AS "reviewerKey", origin, source, assisted, answer
        FROM "Ruling" WHERE "runId" = r.id AND status = 'standing') g) AS ruling
    FROM "Run" r WHERE r.id = ANY(${runIds}::int[]) AND r."projectId" = ${project.id}`;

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
  }));
}
