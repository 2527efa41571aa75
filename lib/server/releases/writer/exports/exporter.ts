import type { ReleaseEntry } from '../input';

/** Writes one view of a release as its runs go by. */
export interface Exporter {
  /** `entry` has lost its trace if its source may not be reshared; `stepRefs` has not. */
  add(entry: ReleaseEntry, stepRefs: string[]): Promise<void>;
  /** Called even after a failure, so that no file stays open. */
  close?(): Promise<void>;
}
