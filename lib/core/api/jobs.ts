import { z } from 'zod';
import { contract, inProject } from './contract';

export const jobSchema = z.object({
  id: z.string(),
  kind: z.string(),
  status: z.enum(['queued', 'running', 'succeeded', 'failed', 'cancelled']),
  done: z.number(),
  total: z.number().nullable(),
  message: z.string().nullable(),
  error: z.string().nullable(),
});
export type JobView = z.infer<typeof jobSchema>;

const onJob = inProject.extend({ job: z.string().max(100) });

export const getJob = contract({
  id: 'job.get',
  route: 'GET /projects/{project}/jobs/{job}',
  summary: 'The status and progress of an import, release or evaluation',
  permission: 'manage',
  input: onJob,
  output: jobSchema,
});

export const getWorkers = contract({
  id: 'workers.get',
  route: 'GET /workers',
  summary: 'How many workers are running. With none, every job waits',
  permission: 'signedIn',
  input: z.object({}),
  output: z.object({ running: z.number() }),
});

export const cancelJob = contract({
  id: 'job.cancel',
  route: 'POST /projects/{project}/jobs/{job}/cancel',
  summary: 'Ask a job to stop',
  permission: 'manage',
  input: onJob,
  output: jobSchema,
});
