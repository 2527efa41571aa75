import { z } from 'zod';
import { contract, downloadSchema, inProject, pageFields, pageOf } from './contract';

/** A counterfactual is confirmed when more than half of its reruns succeeded. */
export const replayStatusSchema = z.enum(['confirmed', 'unconfirmed', 'untried']);
export type ReplayStatus = z.infer<typeof replayStatusSchema>;

const replaySchema = z.object({
  run: z.string(),
  sourceId: z.string(),
  runName: z.string(),
  task: z.string(),
  step: z.number(),
  reruns: z.number(),
  succeeded: z.number(),
  status: replayStatusSchema,
});

export const listReplays = contract({
  id: 'replay.list',
  route: 'GET /projects/{project}/replays',
  summary: 'Runs whose decisive step has a correction, and how their reruns went',
  permission: 'manage',
  input: inProject.extend({ status: replayStatusSchema.optional(), ...pageFields }),
  output: pageOf(replaySchema).extend({ totals: z.record(replayStatusSchema, z.number()) }),
});

export const exportReplays = contract({
  id: 'replay.export',
  route: 'GET /projects/{project}/replays/export',
  summary: 'Each of those runs up to its corrected decisive step, as JSON Lines',
  permission: 'manage',
  input: inProject,
  output: downloadSchema,
});

export const importReplayOutcomes = contract({
  id: 'replay.import',
  route: 'POST /projects/{project}/replays/outcomes',
  summary:
    'Record reruns, from JSON Lines, JSON or CSV with `replay`, `arm`, `outcome` and `attempt`',
  permission: 'manage',
  input: inProject.extend({ text: z.string().max(8_000_000) }),
  output: z.object({
    added: z.number(),
    duplicates: z.number(),
    /** Rows whose outcome is `error`. They are left out. */
    errors: z.number(),
    rejected: z.array(z.object({ place: z.string(), message: z.string() })),
  }),
});
