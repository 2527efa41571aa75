import type { ReactNode } from 'react';
import { DISPUTE_REASON_NAMES, type DisputeReason } from '@/lib/core/protocol/run-state';
import { Badge } from '../ui/status';

export function ReasonBadges({ reasons }: { reasons: DisputeReason[] }): ReactNode {
  return (
    <span className="flex flex-wrap gap-1">
      {reasons.map((reason) => (
        <Badge key={reason} tone="warn">
          {DISPUTE_REASON_NAMES[reason]}
        </Badge>
      ))}
    </span>
  );
}
