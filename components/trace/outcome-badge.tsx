import type { ReactNode } from 'react';
import type { Outcome } from '@/lib/core/trace/run';
import { Badge } from '../ui/badge';

const LOOKS = {
  failed: { tone: 'danger', label: 'Failed' },
  succeeded: { tone: 'ok', label: 'Succeeded' },
  unknown: { tone: 'neutral', label: 'Outcome unknown' },
  hidden: { tone: 'neutral', label: 'Outcome hidden' },
} as const;

export function OutcomeBadge({ outcome }: { outcome: Outcome | null }): ReactNode {
  const { tone, label } = LOOKS[outcome ?? 'hidden'];
  return <Badge tone={tone}>{label}</Badge>;
}
