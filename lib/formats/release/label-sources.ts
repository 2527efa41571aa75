import type { Label } from '@/lib/core/labels/label';
import { nameInKey } from '@/lib/core/protocol/reviewer-key';
import type { Source } from '@/lib/core/trace/run';
import { AGENT_ERROR_BENCH } from '../agent-error-bench';
import { AGENTRX } from '../agentrx';
import { TRAIL } from '../trail';
import { WHO_AND_WHEN } from '../who-and-when';

const PUBLIC_LABEL_SETS = [AGENT_ERROR_BENCH, AGENTRX, TRAIL, WHO_AND_WHEN];

/** A project keeps terms only for sources of runs, so a data set that gave labels alone needs these. */
export function labelSource(name: string): Source {
  return PUBLIC_LABEL_SETS.find((source) => source.name === name) ?? { name };
}

/** The data sets whose work a label holds: its own, and those credited in its findings. */
export function dataSetsIn({ origin, source, findings }: Label): string[] {
  const credited = findings.flatMap(({ credit }) =>
    credit?.startsWith('imported:') ? nameInKey(credit) : [],
  );
  return [...(origin === 'imported' ? [source] : []), ...credited];
}
