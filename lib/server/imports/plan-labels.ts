import type { ImportOptions } from '@/lib/core/api/imports';
import { sameData } from '@/lib/core/json';
import { draftSchema } from '@/lib/core/labels/answer';
import type { Label } from '@/lib/core/labels/label';
import { reviewerIdentity, reviewerKey } from '@/lib/core/protocol/reviewer-key';
import { secondLabelMessage } from '@/lib/formats/pipeline/problem';
import { checkLabelsSize, sizeProblem } from '@/lib/formats/run-size';
import { UNFILTERED } from '../labels/visibility';
import type { Db } from '../platform/db';

const all = UNFILTERED.importing;

/** What a run already has, as far as a new label is concerned. */
export interface LabelState {
  /** The answers that came from outside the project, by reviewer. */
  reviews: Map<string, unknown>;
  /** Its final label, and every ruling that it has had. */
  settled: unknown[];
  /** A member has worked on it, or it has a final label. An imported one must not override that. */
  isTaken: boolean;
}

export type LabelPlan = { note?: { type: 'warning' | 'rejected'; message: string } } & (
  { store: 'standard' | 'trusted' | 'findings'; key: string } | { store?: 'ruling' }
);

export function emptyLabelState(): LabelState {
  return { reviews: new Map(), settled: [], isTaken: false };
}

export async function loadLabelStates(db: Db, keys: number[]): Promise<Map<number, LabelState>> {
  if (!keys.length) return new Map();
  const rows = await db.$queryRaw<
    { id: number; reviews: Record<string, unknown> | null; settled: unknown[]; isTaken: boolean }[]
  >`
    SELECT r.id,
      (SELECT jsonb_object_agg("reviewerKey", answer) FROM ${all.reviews}
        WHERE "runId" = r.id AND "userId" IS NULL) AS reviews,
      (SELECT coalesce(jsonb_agg(answer), '[]') FROM ${all.rulings} WHERE "runId" = r.id)
        || jsonb_build_array(r."finalLabel") AS settled,
      (r."finalLabel" IS NOT NULL AND r."finalLabel" -> 'open' IS NULL)
        OR EXISTS (SELECT 1 FROM ${all.rulings} WHERE "runId" = r.id)
        OR EXISTS (SELECT 1 FROM ${all.reviews}
          WHERE "runId" = r.id AND "userId" IS NOT NULL AND kind <> 'open')
        OR EXISTS (SELECT 1 FROM "Assignment" WHERE "runId" = r.id AND state = 'active') AS "isTaken"
    FROM ${all.runs} r WHERE r.id = ANY(${keys}::int[])`;
  return new Map(
    rows.map(({ id, reviews, ...state }) => [
      id,
      { ...state, reviews: new Map(Object.entries(reviews ?? {})) },
    ]),
  );
}

interface Reviewer {
  reviewerKey: string;
  source: string | null;
  annotator?: string | null;
}

/** Gives each reviewer from outside the project the key and names that they first came with. */
export async function loadSpellings(
  db: Db,
  projectId: number,
): Promise<(given: Reviewer) => Reviewer> {
  const stored = await db.$queryRaw<Reviewer[]>`
    SELECT "reviewerKey", source, annotator FROM ${all.reviews}
    WHERE "projectId" = ${projectId} AND "userId" IS NULL GROUP BY 1, 2, 3 ORDER BY min(id) DESC`;
  const known = new Map(stored.map((one) => [reviewerIdentity(one.reviewerKey), one]));
  return (given) => {
    const identity = reviewerIdentity(given.reviewerKey);
    if (!known.has(identity)) known.set(identity, given);
    return known.get(identity) ?? given;
  };
}

/** Labels by another project's members count as imported. Synthetic labels stay marked as such. */
export function storedOrigin(label: Label): 'imported' | 'synthetic' {
  return label.origin === 'synthetic' ? 'synthetic' : 'imported';
}

/** A release replaces names and removes secrets, so its copy of a final label can differ in text. */
function isSameVerdict(label: Label, stored: unknown): boolean {
  const other = draftSchema.safeParse(stored).data;
  const mark = (answer?: typeof other) => [answer?.verdict, answer?.steps, answer?.failureClass];
  return sameData(mark(label), mark(other));
}

/** Decides what becomes of an imported label, and notes it in `state`. */
export function planLabel(
  label: Label,
  sourceId: string,
  state: LabelState,
  use: ImportOptions['labels'],
): LabelPlan {
  // A model's label is never a review: `importDiagnoses` keeps it.
  if (use === 'ignore' || label.origin === 'model') return {};
  const answer = draftSchema.parse(label);
  const settles = label.verdict !== null && (label.kind ?? 'review') !== 'review';
  if (settles && state.settled.some((stored) => isSameVerdict(label, stored))) return {};
  const overLimit = (): LabelPlan | undefined => {
    const labels = [...state.reviews.values(), ...state.settled, label];
    const message = sizeProblem(() => checkLabelsSize(sourceId, labels));
    return message ? { note: { type: 'rejected', message } } : undefined;
  };
  if (settles && use === 'reviews' && !state.isTaken) {
    const refused = overLimit();
    if (refused) return refused;
    state.settled.push(answer);
    state.isTaken = true;
    return { store: 'ruling' };
  }
  const annotator = settles ? label.kind : label.annotator;
  const key = reviewerKey({ origin: storedOrigin(label), source: label.source, annotator });
  const earlier = [...state.reviews].filter(
    ([other]) => reviewerIdentity(other) === reviewerIdentity(key),
  );
  if (earlier.length) {
    const isSame = earlier.some(([, stored]) => sameData(stored, answer));
    return isSame
      ? {}
      : { note: { type: 'rejected', message: secondLabelMessage(label, sourceId) } };
  }
  const refused = overLimit();
  if (refused) return refused;
  state.reviews.set(key, answer);
  if (label.verdict === null) return { store: 'findings', key };
  if (use === 'calibration') return { store: 'trusted', key };
  if (!settles) return { store: 'standard', key };
  const message = `Run "${sourceId}" has been worked on here, so its imported final label is only kept for calibration.`;
  return { store: 'trusted', key, note: { type: 'warning', message } };
}
