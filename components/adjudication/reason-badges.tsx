import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/status';
import { DISPUTE_REASON_NAMES, type DisputeReason } from '@/lib/core/protocol/run-state';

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
