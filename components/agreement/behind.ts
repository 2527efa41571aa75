import type { Selection } from '@/lib/core/agreement/selection';
import type { Scope } from '@/lib/core/api/agreement';
import { projectHref } from '../charts/href';

/** The address of the runs behind a figure. */
export type Behind = (selection: Partial<Selection>) => string;

export function behindFigures(project: string, { cohort }: Scope): Behind {
  return (selection) => projectHref(project, 'agreement/runs', { cohort, ...selection });
}
