// The reads that ignore the viewer.
import { Prisma, type Row } from '../../platform/db';
import { type Table, REVIEWS } from './rule';

const EVERYTHING = {
  runs: Prisma.raw('"Run"') as Table<Row.Run>,
  reviews: Prisma.raw('"Review"') as Table<Row.Review>,
  rulings: Prisma.raw('"Ruling"') as Table<Row.Ruling>,
  predictions: Prisma.raw('"Prediction"') as Table<Row.Prediction>,
  diagnoses: Prisma.raw('"Diagnosis"') as Table<Row.Diagnosis>,
};

/** Each use of labels that ignores the viewer, with the reason why nobody learns from it. */
export const UNFILTERED = {
  /**
   * Who reviewed which run and when, without the answers, for handing out work and naming reviewers.
   * Join it to `visibleRuns` before counting it for someone.
   */
  whoReviewed: Prisma.sql`(SELECT id, "projectId", "runId", "userId", "reviewerKey", origin, source,
    annotator, kind, assisted, "activeMs", "submittedAt" FROM ${REVIEWS} v)` as Table<
    Pick<Row.Review, 'reviewerKey' | 'kind' | 'userId'>
  >,
  /** Which method has answered on which run, without the answers, so that none is paid for twice. */
  whatWasDiagnosed: Prisma.sql`(SELECT "projectId", "runId", method, settings, failed, "importId"
    FROM "Diagnosis")` as Table<Pick<Row.Diagnosis, 'runId' | 'method' | 'settings' | 'failed'>>,
  /** Which runs have a tag, without its name, so that undoing an import keeps them. */
  whatWasTagged: Prisma.sql`(SELECT "runId" FROM "RunTag")`,
  /** Which runs have been rerun, without the steps, so that an import neither removes nor retires them. */
  whatWasRerun: Prisma.sql`(SELECT "runId" FROM "Rerun")`,
  /** Matches a file's reruns with the stored ones, on runs to which the caller is not blind. */
  recordingReruns: Prisma.raw('"Rerun"') as Table<Row.Rerun>,
  /** Each sample's runs in their order, and which are hidden or answered, without the answers. */
  whatWasSampled: Prisma.sql`(SELECT "sampleId", "runId", place, hidden, answer IS NOT NULL AS answered
    FROM "SampleRun")`,
  /** Copies a blind answer from one sample to another. It is read through the filter. */
  resampling: Prisma.raw('"SampleRun"') as Table<Row.SampleRun>,
  /** A panel counts its methods' answers. The result is stored and read through the filter. */
  voting: Prisma.raw('"Diagnosis"') as Table<Row.Diagnosis>,
  /** Works out runs' states from their labels. The result is stored and read through the filter. */
  settling: EVERYTHING,
  /** The caller has just called `unblind` on these runs, or holds a row from a filtered table. */
  alreadyShown: EVERYTHING,
  /** A lead's change reaches blind runs too. Its reply counts only the visible ones. */
  bulkChange: EVERYTHING,
  /** Finds the label that a calibration run trusts. It is told only of visible or unblinded runs. */
  calibration: EVERYTHING,
  /** Matches a file's labels with the stored ones, or takes them out again. It shows no answer. */
  importing: EVERYTHING,
  /** A release holds only closed runs, and opening one calls `unblind`. */
  releasing: EVERYTHING,
};
