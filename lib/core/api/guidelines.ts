import { z } from 'zod';
import { verdictSchema } from '../labels/answer';
import { failureClassSchema, taxonomySchema } from '../labels/taxonomy';
import { contract, done, inProject } from './contract';
import { submitFields } from './draft-fields';
import { rulingBylineSchema } from './labels';
import { guidelineSchema } from './projects';

const versionSchema = z.number().int().min(1).max(1_000_000);

const precedentSchema = rulingBylineSchema.extend({
  run: z.string(),
  sourceId: z.string(),
  runName: z.string(),
  note: z.string(),
  verdict: verdictSchema,
  steps: z.array(z.number()),
  className: z.string().nullable(),
  rationale: z.string(),
});
export type Precedent = z.infer<typeof precedentSchema>;

const guidelineViewSchema = z.object({
  guideline: guidelineSchema,
  /** The version before this one. */
  previous: guidelineSchema.nullable(),
  /** The caller has confirmed reading the newest version. */
  confirmed: z.boolean(),
  /** The version that the caller last confirmed or worked to, when there is a newer one. */
  lastRead: guidelineSchema.nullable(),
  /** Newest first. */
  versions: z.array(z.object({ version: z.number(), note: z.string(), createdAt: z.string() })),
  precedents: z.array(precedentSchema),
});
export type GuidelineView = z.infer<typeof guidelineViewSchema>;

export const getGuideline = contract({
  id: 'guideline.get',
  route: 'GET /projects/{project}/guideline',
  summary: 'The newest guideline, or an earlier version, with its taxonomy and the precedents',
  permission: 'read',
  input: inProject.extend({ version: versionSchema.optional() }),
  output: guidelineViewSchema,
});

export const confirmGuideline = contract({
  id: 'guideline.confirm',
  route: 'POST /projects/{project}/guideline/confirmation',
  summary: 'Confirm that you have read a version of the guideline',
  permission: 'read',
  input: inProject.extend({ version: versionSchema }),
  output: done,
});

/** A new class has no id, and is given one that the project has never used. */
const editedClassSchema = failureClassSchema.extend({ id: z.string().trim().max(80).default('') });

export const publishGuideline = contract({
  id: 'guideline.publish',
  route: 'POST /projects/{project}/guideline',
  summary: 'Publish a new version of the guideline and taxonomy. A stale baseVersion is a conflict',
  permission: 'manage',
  input: inProject.extend({
    baseVersion: versionSchema,
    text: z.string().max(200_000).regex(/\S/, 'The guideline needs some text'),
    taxonomy: taxonomySchema.extend({ classes: z.array(editedClassSchema).min(1).max(100) }),
    note: z.string().trim().min(1, 'Say what changed').max(2000),
    ...submitFields,
  }),
  output: z.object({ version: z.number() }),
});
