import { z } from 'zod';
import { draftSchema } from '../labels/answer';
import { redactionSchema } from '../release/scan';
import { contract, inProject, onRun } from './contract';
import { draftStateSchema, saveFields } from './draft-fields';

// Looser than what can be submitted: a draft that is unfinished or too long must still be kept.
const text = z.string().max(1_000_000);

export const disputeKindSchema = z.enum(['slip', 'unclear_guideline', 'ambiguous']);

export const rulingDraftSchema = z.object({
  answer: draftSchema,
  rationale: text,
  disputeKind: disputeKindSchema.optional(),
  compoundUpheld: z.boolean().optional(),
});
export type RulingDraft = z.infer<typeof rulingDraftSchema>;

const classDraftSchema = z.object({
  id: text,
  name: text,
  description: text,
  group: text.optional(),
  mapsTo: text.optional(),
});

/** What a lead can have a draft of, one of each a project. */
export const PROJECT_DRAFTS = {
  guideline: z.object({
    /** The published version that the edit started from. */
    baseVersion: z.number().int().min(1).max(1_000_000),
    text,
    taxonomy: z.object({ id: text, name: text, classes: z.array(classDraftSchema).max(1000) }),
    note: text,
  }),
  constraints: z.object({
    /** The saved revision that the edit started from. */
    basedOn: z.number().int().min(0),
    text,
  }),
  /** The document from which a model proposes constraints. */
  'policy-document': z.object({ text }),
  policy: z.object({
    /** The settings that were touched, by name. Numbers are as they were typed. */
    changes: z.record(z.string().max(100), z.union([z.string().max(100), z.boolean()])),
  }),
  judge: z.object({
    /** The version of the judge that the edit started from. Empty for a new judge. */
    basedOn: text,
    name: text,
    endpoint: text,
    model: text,
    instructions: text,
    withGrading: z.boolean(),
  }),
  /** The form that cuts a release. */
  release: z.object({
    name: text,
    notes: text,
    /** The settings that were touched, as they were typed. */
    splits: z.object({ validation: text, test: text, seed: text }).partial(),
    publication: z.object({ url: text, creator: text, date: text }).partial().optional(),
    /** The texts to mask, one a line. */
    texts: text,
    /** The job of the last scan, and what was ticked in its report. */
    scan: z.string().max(100).optional(),
    ticks: redactionSchema.omit({ texts: true }),
  }),
};
export type DraftSubject = keyof typeof PROJECT_DRAFTS;
export type ProjectDraft<S extends DraftSubject> = z.infer<(typeof PROJECT_DRAFTS)[S]>;

const onSubject = inProject.extend({
  subject: z.enum(Object.keys(PROJECT_DRAFTS) as [DraftSubject, ...DraftSubject[]]),
});
/** Its fields depend on the subject; see `PROJECT_DRAFTS`. */
const content = z.looseObject({});
const saved = z.object({ version: z.number() });

export const getProjectDraft = contract({
  id: 'draft.get',
  route: 'GET /projects/{project}/drafts/{subject}',
  summary:
    'Your draft of the guideline, constraints, policy document, policy, a judge or next release',
  permission: 'manage',
  input: onSubject,
  output: draftStateSchema.extend({
    draft: content,
    /** What a new draft starts from. It is also `draft` when you have none. */
    start: content,
  }),
});

export const saveProjectDraft = contract({
  id: 'draft.saveForProject',
  route: 'PUT /projects/{project}/drafts/{subject}',
  summary: 'Save your draft, which only you can read. A stale baseVersion is a conflict',
  permission: 'manage',
  input: onSubject.extend({ draft: content, ...saveFields }),
  output: saved,
});

export const saveRulingDraft = contract({
  id: 'draft.saveRuling',
  route: 'PUT /projects/{project}/runs/{run}/ruling-draft',
  summary: 'Save your draft of a ruling. A stale baseVersion is a conflict',
  permission: 'adjudicate',
  input: onRun.extend({ draft: rulingDraftSchema, ...saveFields }),
  output: saved,
});
