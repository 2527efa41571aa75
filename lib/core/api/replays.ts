import { z } from 'zod';
import { repairFiguresSchema } from '../replay/repair';
import { labelVerdictSchema, tallySchema } from '../replay/tried-steps';
import { statisticSchema } from '../stats/statistic';
import { contract, downloadSchema, inProject, pageFields, pageOf } from './contract';

/** Whether more than half of the corrected reruns succeeded. Unlike a verdict, it ignores luck. */
const replayStatusSchema = z.enum(['confirmed', 'unconfirmed', 'untried']);

const replaySchema = z.object({
  run: z.string(),
  sourceId: z.string(),
  runName: z.string(),
  task: z.string(),
  step: z.number(),
  /** These three are of the corrected reruns alone. */
  reruns: z.number(),
  succeeded: z.number(),
  status: replayStatusSchema,
  control: tallySchema,
  /** The share of corrected reruns that succeeded, less the control's. */
  difference: statisticSchema,
  verdict: labelVerdictSchema,
});
export type Replay = z.infer<typeof replaySchema>;

const withVerdict = inProject.extend({ verdict: labelVerdictSchema.optional() });

export const listReplays = contract({
  id: 'replay.list',
  route: 'GET /projects/{project}/replays',
  summary: 'Runs whose decisive step has a correction, and how their reruns went',
  permission: 'manage',
  input: withVerdict.extend({ status: replayStatusSchema.optional(), ...pageFields }),
  output: pageOf(replaySchema).extend({
    totals: z.record(replayStatusSchema, z.number()),
    verdicts: z.record(labelVerdictSchema, z.number()),
  }),
});

export const downloadReplays = contract({
  id: 'replay.download',
  route: 'GET /projects/{project}/replays/download',
  summary: 'The same list as CSV',
  permission: 'manage',
  input: withVerdict,
  output: downloadSchema,
});

export const getRepairs = contract({
  id: 'replay.repairs',
  route: 'GET /projects/{project}/replays/repairs',
  summary:
    'The share of failures that reruns from each method’s step repaired, beside two baselines',
  permission: 'manage',
  input: inProject,
  output: repairFiguresSchema,
});

export const exportReplays = contract({
  id: 'replay.export',
  route: 'GET /projects/{project}/replays/export',
  summary: 'Each of those runs up to its corrected decisive step, as JSON Lines',
  permission: 'manage',
  input: inProject.extend({
    /** Adds the same run with that step unchanged, and names each line's `arm`. */
    control: z.boolean().default(false),
  }),
  output: downloadSchema,
});

export const exportDisputes = contract({
  id: 'replay.disputes',
  route: 'GET /projects/{project}/replays/disputes',
  summary: 'The runs that await a ruling, unmasked and with the steps in dispute, as JSON Lines',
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
