import { z } from 'zod';
import { contract, inProject, pageFields, pageOf } from './contract';
import { onRuns, reviewersSchema, runFieldSchema, runFilterSchema } from './run-table';

const share = z.number().min(0).max(1);

const designFields = {
  size: z.number().int().min(1).max(1_000_000),
  seed: z.number().int().min(0).max(2_000_000_000),
  stratifyBy: z.array(runFieldSchema).max(8).default([]),
  allocation: z.enum(['proportional', 'equal']).default('proportional'),
  /** Sample successful runs too, as corpus runs and not as controls. */
  includeSucceeded: z.boolean().default(false),
  reviewers: reviewersSchema.default(2),
  /** The share of the batch that gets `reviewers` reviews. The rest gets one. */
  overlap: share.default(1),
  /** Null follows the project's policy. */
  tolerance: z.number().int().min(0).max(1000).nullable().default(null),
  /** Successful runs to add as controls, as a share of the runs drawn. */
  controlShare: share.default(0),
};

const drawSchema = onRuns.extend(designFields);
export type BatchDesign = z.infer<typeof drawSchema>;

/** What `Batch.recipe` holds. */
export const recipeSchema = z.object({
  version: z.literal(1),
  ...designFields,
  filter: runFilterSchema,
  /** How many runs were picked by hand to draw from. */
  selected: z.number().optional(),
  population: z.number(),
  drawn: z.number(),
  controls: z.number(),
  /**
   * How many runs got each number of reviewers, most reviewers first. It differs from the design
   * where a run had reviews or a ruling already. An older batch has none.
   */
  got: z.array(z.object({ reviewers: z.number(), runs: z.number() })).optional(),
  strata: z.array(
    z.object({ values: z.array(z.string().nullable()), population: z.number(), drawn: z.number() }),
  ),
});
export type Recipe = z.infer<typeof recipeSchema>;

const previewSchema = z.object({
  recipe: recipeSchema,
  /** How many of the controls asked for could not be added, for lack of successful runs. */
  controlsShort: z.number(),
  /** Reviews that the batch asks for, with any that are already in. */
  reviews: z.number(),
  /** Queued runs outside any batch that no member has started. Null for a caller who reviews. */
  othersQueued: z.number().nullable(),
  autoQueue: z.boolean(),
});
export type BatchPreview = z.infer<typeof previewSchema>;

export const previewBatch = contract({
  id: 'batch.preview',
  route: 'GET /projects/{project}/batch-preview',
  summary: 'What drawing a batch would give. Nothing changes',
  permission: 'manage',
  input: drawSchema,
  output: previewSchema,
});

export const drawBatch = contract({
  id: 'batch.draw',
  route: 'POST /projects/{project}/batches',
  summary: 'Draw a seeded, stratified sample of the runs that are in no batch, and queue it',
  permission: 'manage',
  input: drawSchema.extend({
    name: z.string().trim().min(1, 'Give the batch a name').max(100),
    /** Take unstarted runs outside any batch out of the queue, and stop imports from queueing. */
    onlyBatches: z.boolean().default(false),
  }),
  output: z.object({ name: z.string(), recipe: recipeSchema }),
});

const batchSchema = z.object({
  name: z.string(),
  createdAt: z.string(),
  /** Null for a batch that was not drawn here. */
  recipe: recipeSchema.nullable(),
  runs: z.number(),
  /** Runs with all their reviews in. */
  reviewed: z.number(),
});
export type BatchView = z.infer<typeof batchSchema>;

export const listBatches = contract({
  id: 'batch.list',
  route: 'GET /projects/{project}/batches',
  summary: 'Batches, newest first, with their recipes and progress',
  permission: 'manage',
  input: inProject.extend(pageFields),
  output: pageOf(batchSchema),
});
