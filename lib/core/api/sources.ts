import { z } from 'zod';
import { contract, done, inProject } from './contract';

const termsSchema = z.object({
  credit: z.string().trim().max(1000).nullable(),
  licence: z.string().trim().max(300).nullable(),
  mayReshare: z.boolean(),
  mayTrain: z.boolean(),
});

const sourceViewSchema = z.object({
  id: z.number(),
  name: z.string(),
  credit: z.string().nullable(),
  licence: z.string().nullable(),
  mayReshare: z.boolean(),
  mayTrain: z.boolean(),
  runs: z.number(),
});
export type SourceView = z.infer<typeof sourceViewSchema>;

export const listSources = contract({
  id: 'source.list',
  route: 'GET /projects/{project}/sources',
  summary: 'Where the runs came from, and on what terms',
  permission: 'manage',
  input: inProject,
  output: z.object({ items: z.array(sourceViewSchema) }),
});

export const updateSource = contract({
  id: 'source.update',
  route: 'PATCH /projects/{project}/sources/{source}',
  summary: "Change a source's credit and terms, for releases cut from now on",
  permission: 'manage',
  input: inProject.extend({ source: z.int32(), ...termsSchema.partial().shape }),
  output: done,
});
