import type { ReactNode } from 'react';
import type { Evidence } from '@/lib/core/labels/finding';
import { useReader } from '../trace/reader-context';

/** Brings a step, or a quote in it, into view. */
export function StepLink({
  step,
  evidence,
  className = 'link whitespace-nowrap',
  children,
}: {
  step: number;
  evidence?: Evidence;
  className?: string;
  children?: ReactNode;
}): ReactNode {
  const revealStep = useReader((state) => state.revealStep);
  return (
    <button type="button" className={className} onClick={() => revealStep(step, evidence)}>
      {children ?? `Step ${step}`}
    </button>
  );
}

export function QuoteLink({ step, evidence }: { step: number; evidence: Evidence }): ReactNode {
  return (
    <StepLink
      step={evidence.step ?? step}
      evidence={evidence}
      className="line-clamp-3 min-w-0 flex-1 border-l-2 border-warn pl-2 text-left font-mono text-xs wrap-anywhere text-muted hover:text-ink"
    >
      {evidence.quote}
    </StepLink>
  );
}
