import { z } from 'zod';
import { taxonomySchema } from '../labels/taxonomy';
import { policySchema } from '../protocol/policy';
import { policyEffectSchema } from '../protocol/policy-effect';
import { contract, done, inProject, memberRoleSchema } from './contract';

export const projectNameSchema = z.string().trim().min(1, 'Give the project a name').max(100);

const projectSchema = z.object({
  slug: z.string(),
  name: z.string(),
  synthetic: z.boolean(),
  /** It has no queue, blindness or adjudication. */
  exploratory: z.boolean(),
  archived: z.boolean(),
  /** The caller's. */
  roles: z.array(memberRoleSchema),
});
export type ProjectView = z.infer<typeof projectSchema>;

export const guidelineSchema = z.object({
  version: z.number(),
  text: z.string(),
  taxonomy: taxonomySchema,
  note: z.string(),
});
export type Guideline = z.infer<typeof guidelineSchema>;

export const listProjects = contract({
  id: 'project.list',
  route: 'GET /projects',
  summary: 'The projects that you are a member of',
  permission: 'signedIn',
  input: z.object({}),
  output: z.object({
    items: z.array(projectSchema.extend({ runs: z.number() })),
    mayCreate: z.boolean(),
  }),
});

export const createProject = contract({
  id: 'project.create',
  route: 'POST /projects',
  summary: 'Create a project. Open to anyone who leads one, and to the first account',
  permission: 'signedIn',
  input: z.object({ name: projectNameSchema, exploratory: z.boolean().default(false) }),
  output: z.object({ slug: z.string() }),
});

export const createDemo = contract({
  id: 'project.createDemo',
  route: 'POST /demo-projects',
  summary: 'Create a project of synthetic runs in which you hold every role',
  permission: 'signedIn',
  input: z.object({
    /** Answer with the newest demo project that you lead and have not archived, if there is one. */
    reuse: z.boolean().default(false),
    /** An agent's evaluation, with diagnoses and a sample, in place of a review campaign. */
    exploratory: z.boolean().default(false),
  }),
  output: z.object({ slug: z.string() }),
});

export const getProject = contract({
  id: 'project.get',
  route: 'GET /projects/{project}',
  summary: 'A project, its policy and your roles in it',
  permission: 'read',
  input: inProject,
  output: projectSchema.extend({
    policy: policySchema,
    /** A lead's change has reached only some of the runs, so figures mix before and after. */
    changing: z.boolean(),
  }),
});

const policyChangeSchema = inProject.extend({
  policy: policySchema.partial().strict(),
  /**
   * Hold back the labels of the runs that the change closes, until a lead shows them. By default
   * they are held back if a lead or an adjudicator also annotates.
   */
  holdLabels: z.boolean().optional(),
});

const effectFields = {
  effect: policyEffectSchema,
  /** The runs whose labels are held back at the time of the reply. */
  heldBack: z.number(),
};

export const previewPolicy = contract({
  id: 'policy.preview',
  route: 'GET /projects/{project}/policy-preview',
  summary: 'What a change of policy would do to the runs. Nothing changes',
  permission: 'manage',
  input: policyChangeSchema,
  output: z.object({ policy: policySchema, ...effectFields }),
});

export const showHeldLabels = contract({
  id: 'policy.showLabels',
  route: 'POST /projects/{project}/policy/shown-labels',
  summary:
    'Show the labels that a change of policy held back. No lead or adjudicator can then review those runs',
  permission: 'manage',
  input: inProject,
  output: z.object({ shown: z.number() }),
});

export const updatePolicy = contract({
  id: 'policy.update',
  route: 'PATCH /projects/{project}/policy',
  summary: 'Change the review policy, and report what that did. No review or ruling is discarded',
  permission: 'manage',
  input: policyChangeSchema,
  output: policySchema.extend(effectFields),
});

export const updateProject = contract({
  id: 'project.update',
  route: 'PATCH /projects/{project}',
  summary: 'Rename a project, archive it so that it can only be read, or restore it',
  permission: 'manage',
  input: inProject.extend({ name: projectNameSchema.optional(), archived: z.boolean().optional() }),
  output: done,
  whenArchived: true,
});

export const deleteProject = contract({
  id: 'project.delete',
  route: 'DELETE /projects/{project}',
  summary: 'Delete a project for good, given its exact name',
  permission: 'manage',
  input: inProject.extend({ name: z.string().max(200) }),
  output: done,
  whenArchived: true,
});
