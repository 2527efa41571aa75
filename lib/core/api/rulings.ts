import { z } from 'zod';
import { answerSchema } from '../labels/answer';
import { disputeReasonSchema } from '../protocol/dispute';
import { stepNumberSchema } from '../trace/step';
import { contract, done, inProject, onRun, pageFields, pageOf } from './contract';
import { draftStateSchema, submitFields, tabSchema } from './draft-fields';
import { disputeKindSchema, rulingDraftSchema } from './drafts';
import { runLabelsSchema } from './labels';
import { formSchema } from './reviews';
import { runViewSchema } from './steps';

export { disputeKindSchema };
export type DisputeKind = z.infer<typeof disputeKindSchema>;

const text = (missing: string): z.ZodString => z.string().trim().min(1, missing).max(20_000);

export const NOBODY_BLIND =
  'Nobody is left who could review this run blind. That takes an annotator who has not seen or skipped it and is neither a lead nor an adjudicator.';

export const disputeSchema = z.object({
  view: runViewSchema,
  form: formSchema,
  labels: runLabelsSchema,
  /** The caller reviewed the run, so their ruling is a proposal for another reviewer to confirm. */
  byConsensus: z.boolean(),
  /** Nobody else could confirm that proposal, so it stands at once and is marked as unconfirmed. */
  unconfirmed: z.boolean(),
  /** How many annotators could still review the run blind. */
  blindAnnotators: z.number(),
  /** The caller's own draft of the ruling. */
  draft: draftStateSchema.extend({ draft: rulingDraftSchema }),
});
export type Dispute = z.infer<typeof disputeSchema>;

export const listDisputes = contract({
  id: 'dispute.list',
  route: 'GET /projects/{project}/disputes',
  summary: 'The disputes that you may rule on, largest distance first',
  permission: 'adjudicate',
  input: inProject.extend({ reason: disputeReasonSchema.optional(), ...pageFields }),
  output: pageOf(
    z.object({
      run: z.string(),
      sourceId: z.string(),
      runName: z.string(),
      task: z.string(),
      stepCount: z.number(),
      reasons: z.array(disputeReasonSchema),
      distance: z.number(),
      status: z.enum(['ready', 'to_confirm', 'leased', 'awaiting_review', 'awaiting_confirmation']),
    }),
  ).extend({
    total: z.number(),
    byReason: z.partialRecord(disputeReasonSchema, z.number()),
    /** Disputes that are for someone else, since you reviewed them. */
    ownRuns: z.number(),
  }),
});

export const claimDispute = contract({
  id: 'dispute.claim',
  route: 'POST /projects/{project}/disputes/claims',
  summary: 'Lease a dispute, or the next one. Any other that you hold is let go',
  permission: 'adjudicate',
  input: inProject.extend({
    run: z.string().max(200).optional(),
    reason: disputeReasonSchema.optional(),
    /** The step to open at. By default it is the first that a review marks. */
    around: stepNumberSchema.optional(),
    /** Runs to skip. */
    except: z.array(z.string().max(200)).max(1000).default([]),
    /** The browser tab that asks. Disputes open in your other tabs are then kept. */
    tab: tabSchema.optional(),
  }),
  output: z.object({ dispute: disputeSchema.nullable() }),
});

export const holdDispute = contract({
  id: 'dispute.hold',
  route: 'PUT /projects/{project}/runs/{run}/ruling-lease',
  summary: 'Renew your lease on a dispute, or let it go',
  permission: 'adjudicate',
  input: onRun.extend({
    held: z.boolean(),
    /** The browser tab that asks. The lease is then let go only if no other tab has it open. */
    tab: tabSchema.optional(),
  }),
  output: done,
});

export const submitRuling = contract({
  id: 'ruling.submit',
  route: 'POST /projects/{project}/runs/{run}/ruling',
  summary: 'Rule on a dispute, or propose a consensus ruling. Sending it again changes nothing',
  permission: 'adjudicate',
  input: onRun.extend({
    answer: answerSchema,
    rationale: text('A ruling needs a rationale'),
    disputeKind: disputeKindSchema.optional(),
    /** Whether a compound review is upheld. The verdict settles this, and must match it if given. */
    compoundUpheld: z.boolean().optional(),
    ...submitFields,
  }),
  output: z.object({ status: z.enum(['proposed', 'standing']) }),
});

export const confirmRuling = contract({
  id: 'ruling.confirm',
  route: 'POST /projects/{project}/runs/{run}/ruling/confirmation',
  summary: "Confirm another reviewer's proposed ruling, or your own when nobody else can",
  permission: 'adjudicate',
  input: onRun.extend({ ruling: z.number().int() }),
  output: done,
});

export const requestReview = contract({
  id: 'dispute.requestReview',
  route: 'POST /projects/{project}/runs/{run}/extra-review',
  summary: 'Ask for one more blind review of a disputed run, ahead of the rest of the queue',
  permission: 'adjudicate',
  input: onRun.extend({
    /** For whoever rules. The new reviewer is not shown it, nor told that the run is disputed. */
    note: z.string().trim().max(2000).optional(),
  }),
  output: done.extend({
    /** How many annotators could still review it blind. */
    annotators: z.number(),
  }),
});

export const cancelReviewRequest = contract({
  id: 'dispute.cancelReview',
  route: 'DELETE /projects/{project}/runs/{run}/extra-review',
  summary: 'Stop waiting for another review. Someone who has started it can still submit',
  permission: 'adjudicate',
  input: onRun,
  output: done,
});

export const setExclusion = contract({
  id: 'run.setExclusion',
  route: 'PUT /projects/{project}/runs/{run}/exclusion',
  summary: 'Exclude a run from the corpus with a reason, or bring it back with null',
  permission: 'curate',
  input: onRun.extend({ reason: text('Say why the run is excluded').nullable() }),
  output: done,
});

export const reopenRun = contract({
  id: 'run.reopen',
  route: 'POST /projects/{project}/runs/{run}/reopening',
  summary: 'Send a ruled run back to adjudication, or an agreed one for a spot check',
  permission: 'curate',
  input: onRun,
  output: done,
});

export const undoReopening = contract({
  id: 'run.undoReopening',
  route: 'DELETE /projects/{project}/runs/{run}/reopening',
  summary: 'Take a run back from adjudication, so that its last ruling or its reviews stand again',
  permission: 'curate',
  input: onRun,
  output: done,
});

export const setPrecedent = contract({
  id: 'run.setPrecedent',
  route: 'PUT /projects/{project}/runs/{run}/precedent',
  summary: 'Pin a ruling in the guideline with a note, or unpin it with null',
  permission: 'curate',
  input: onRun.extend({ note: text('Say what the precedent shows').nullable() }),
  output: done,
});
