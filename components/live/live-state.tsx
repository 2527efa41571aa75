import type { ReactNode } from 'react';
import type { LiveRun } from '@/lib/core/api/live';
import { Badge } from '../ui/badge';

const OUTCOMES = {
  failed: ['danger', 'Failed'],
  succeeded: ['ok', 'Succeeded'],
  unknown: ['neutral', 'Outcome unknown'],
} as const;

export function LiveState({ run }: { run: LiveRun }): ReactNode {
  if (run.state === 'open') return <Badge tone="accent">Open</Badge>;
  if (run.closedBy === 'silence') return <Badge>Went silent</Badge>;
  if (!run.outcome) return <Badge>Closed</Badge>;
  const [tone, name] = OUTCOMES[run.outcome];
  return <Badge tone={tone}>{name}</Badge>;
}
