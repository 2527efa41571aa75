import type { ReactNode } from 'react';
import type { EvaluationView } from '@/lib/core/api/evaluations';
import { JobProgress } from '../api/job-progress';

export function isRunning({ job }: EvaluationView): boolean {
  return job?.status === 'queued' || job?.status === 'running';
}

/** The progress of an evaluation that has no report yet, or why it stopped. */
export function Unfinished({
  project,
  evaluation,
}: {
  project: string;
  evaluation: EvaluationView;
}): ReactNode {
  const { job } = evaluation;
  if (job && isRunning(evaluation)) return <JobProgress project={project} job={job.id} />;
  return <p className="wrap-anywhere text-danger">{job?.error ?? 'Cancelled.'}</p>;
}
