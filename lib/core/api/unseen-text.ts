import { z } from 'zod';
import { verdictSchema } from '../labels/answer';
import { contract, inProject } from './contract';

export const UNSEEN_LISTED = 200;

const labelRef = z.object({
  kind: z.enum(['review', 'ruling']),
  id: z.number().int().min(1).max(2_000_000_000),
});

export const unseenTextSchema = labelRef.extend({
  run: z.string(),
  sourceId: z.string(),
  runName: z.string(),
  verdict: verdictSchema,
  steps: z.array(z.number()),
  reason: z.string(),
  /** The run's final label holds this text. */
  inFinalLabel: z.boolean(),
  /** For a ruling, the steps marked by the review that has the very same text. */
  writtenForSteps: z.array(z.number()).nullable(),
});
export type UnseenText = z.infer<typeof unseenTextSchema>;

export const listUnseenText = contract({
  id: 'unseenText.list',
  route: 'GET /projects/{project}/unseen-text',
  summary: `The first ${UNSEEN_LISTED} labels of closed runs with an explanation that their form did not show`,
  permission: 'manage',
  input: inProject,
  output: z.object({ items: z.array(unseenTextSchema), total: z.number() }),
});

export const resolveUnseenText = contract({
  id: 'unseenText.resolve',
  route: 'POST /projects/{project}/unseen-text',
  summary: 'Remove the unseen explanation from these labels, or keep it and stop listing them',
  permission: 'manage',
  input: inProject.extend({
    labels: z.array(labelRef).max(UNSEEN_LISTED),
    choice: z.enum(['remove', 'keep']),
  }),
  output: z.object({ changed: z.number() }),
});
