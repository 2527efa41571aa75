import type { RunFilter } from '@/lib/core/api/run-table';
import { projectThisMinute, type Reader } from '../platform/kept/kept-operation';
import { projectVersion } from '../platform/kept/project-version';

/** The `version` of a kept result about the runs that match a filter. One filter reads the clock. */
export function filteredVersion(
  reader: Reader,
  filter: Pick<RunFilter, 'review'>,
): Promise<unknown> {
  return filter.review === 'recent' ? projectThisMinute(reader) : projectVersion(reader);
}
