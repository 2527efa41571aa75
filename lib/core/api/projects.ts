import { z } from 'zod';
import { taxonomySchema } from '../labels/taxonomy';
import { policySchema } from '../protocol/policy';
import { contract, done, inProject, memberRoleSchema } from './contract';

export const projectNameSchema = z.string().trim().min(1, 'Give the project a name').max(100);

const projectSchema = z.object({
  slug: z.string(),
  name: z.string(),
  synthetic: z.boolean(),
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
  input: z.object({ name: projectNameSchema }),
  output: z.object({ slug: z.string() }),
});

export const createDemo = contract({
  id: 'project.createDemo',
  route: 'POST /demo-projects',
  summary: 'Create a project of synthetic runs in which you hold every role',
  permission: 'signedIn',
  input: z.object({}),
  output: z.object({ slug: z.string() }),
});

export const getProject = contract({
  id: 'project.get',
  route: 'GET /projects/{project}',
  summary: 'A project, its policy and your roles in it',
  permission: 'read',
  input: inProject,
  output: projectSchema.extend({ policy: policySchema }),
});

export const updatePolicy = contract({
  id: 'policy.update',
  route: 'PATCH /projects/{project}/policy',
  summary: 'Change the review policy. No review or ruling is discarded',
  permission: 'manage',
  input: inProject.extend({ policy: policySchema.partial().strict() }),
  output: policySchema,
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
