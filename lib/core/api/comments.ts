import { z } from 'zod';
import { stepNumberSchema } from '../trace/step';
import { contract, onRun } from './contract';
import { draftStateSchema, saveFields } from './draft-fields';

const commentSchema = z.object({ step: stepNumberSchema, text: z.string().max(1_000_000) });
export type StepComment = z.infer<typeof commentSchema>;

/** One person's comments on a run, at most one a step. */
export const commentListSchema = z
  .array(commentSchema)
  .refine(
    (comments) => new Set(comments.map(({ step }) => step)).size === comments.length,
    'You can have only one comment on a step',
  );

const shownCommentSchema = commentSchema.extend({
  /** A reviewer's letter, as in "Reviewer A". Only those who were never given the run are named. */
  by: z.string(),
});
export type ShownComment = z.infer<typeof shownCommentSchema>;

export const getComments = contract({
  id: 'comments.get',
  route: 'GET /projects/{project}/runs/{run}/comments',
  summary: "Your comments on a run's steps, and other people's once the run has closed",
  permission: 'read',
  input: onRun,
  output: z.object({
    yours: draftStateSchema.extend({ comments: commentListSchema }),
    others: z.array(shownCommentSchema),
  }),
});

export const saveComments = contract({
  id: 'comments.save',
  route: 'PUT /projects/{project}/runs/{run}/comments',
  summary: "Replace your comments on a run's steps. A stale baseVersion is a conflict",
  permission: 'read',
  input: onRun.extend({ comments: commentListSchema, ...saveFields }),
  output: z.object({ version: z.number() }),
});
