import type { RunFilter } from '@/lib/core/api/run-table';
import { projectHref } from '../charts/href';

/** The table of runs, narrowed to those behind a figure. */
export function runsHref(project: string, filter: RunFilter): string {
  return projectHref(project, 'runs', filter);
}
