import type { Label } from '@/lib/core/labels/label';
import { nameInKey } from '@/lib/core/protocol/reviewer-key';
import type { Source } from '@/lib/core/trace/run';
import { AGENT_ERROR_BENCH } from '@/lib/formats/agent-error-bench';
import { AGENTRX } from '@/lib/formats/agentrx';
import { TRAIL } from '@/lib/formats/trail';
import { WHO_AND_WHEN } from '@/lib/formats/who-and-when';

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
