import { z } from 'zod';
import { answerSchema, draftSchema } from '../labels/answer';
import { labelSchema, originSchema } from '../labels/label';
import { taxonomySchema } from '../labels/taxonomy';
import { disputeReasonSchema } from '../protocol/dispute';
import { triedStepSchema } from '../replay/tried-steps';
import { contract, onRun, unblindField, runStateSchema } from './contract';

export const shownReviewSchema = z.object({
  /** A, B and so on, in an order drawn at random for each run. */
  letter: z.string(),
  /** Null while a ruling could still be made on the run. */
  by: z.string().nullable(),
  origin: originSchema,
  kind: z.enum(['standard', 'extra', 'calibration', 'late', 'trusted', 'findings']),
  assisted: z.boolean(),
  answer: draftSchema,
});
export type ShownReview = z.infer<typeof shownReviewSchema>;

export const rulingBylineSchema = z.object({
  /** Who ruled. Null where that would name one of the run's reviewers. */
  by: z.string().nullable(),
  createdAt: z.string(),
});
export type RulingByline = z.infer<typeof rulingBylineSchema>;

export const shownRulingSchema = rulingBylineSchema.extend({
  id: z.number(),
  status: z.enum(['proposed', 'standing', 'superseded']),
  answer: answerSchema,
  rationale: z.string(),
  disputeKind: z.string().nullable(),
  consensus: z.boolean(),
  /** Made by one of the run's reviewers, when nobody else could confirm it. */
  unconfirmed: z.boolean(),
  isYours: z.boolean(),
});
export type ShownRuling = z.infer<typeof shownRulingSchema>;

export const runLabelsSchema = z.object({
  state: runStateSchema,
  reasons: z.array(disputeReasonSchema),
  reviews: z.array(shownReviewSchema),
  rulings: z.array(shownRulingSchema),
  finalLabel: labelSchema.nullable(),
  triedSteps: z.array(triedStepSchema),
  exclusionReason: z.string().nullable(),
  precedentNote: z.string().nullable(),
  /** The note that it had when it was unpinned or reopened. */
  formerNote: z.string().nullable(),
  /** The latest request for another review. */
  reviewRequest: z.object({ note: z.string().nullable(), waiting: z.boolean() }).nullable(),
  /** A person sent it to adjudication, and can take it back. */
  referred: z.boolean(),
  /** With today's members and policy, nobody could rule on it. */
  nobodyToRule: z.boolean(),
  taxonomies: z.array(taxonomySchema),
});
export type RunLabels = z.infer<typeof runLabelsSchema>;

const otherReadingSchema = z.object({
  run: z.string(),
  /** It supersedes this run. Otherwise this run supersedes it. */
  newer: z.boolean(),
  /** Neither is excluded. */
  bothCounted: z.boolean(),
});
export type OtherReading = z.infer<typeof otherReadingSchema>;

export const getRunLabels = contract({
  id: 'labels.get',
  route: 'GET /projects/{project}/runs/{run}/labels',
  summary: "A run's labels once all its reviews are in; null before that, until you open them",
  permission: 'readLabels',
  input: onRun,
  output: z.object({
    labels: runLabelsSchema.nullable(),
    /** Absent unless the run is superseded or supersedes another. */
    otherReadings: z.array(otherReadingSchema).optional(),
  }),
});

export const openRunLabels = contract({
  id: 'labels.open',
  route: 'POST /projects/{project}/runs/{run}/labels',
  summary: "Open a run's labels. It is recorded, and you can no longer review the run",
  permission: 'readLabels',
  input: onRun.extend(unblindField),
  output: runLabelsSchema,
  whenArchived: true,
});
