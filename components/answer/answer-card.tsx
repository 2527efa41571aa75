import type { ComponentProps, ReactNode } from 'react';
import { AnswerSummary } from './answer-summary';

/** An answer in a titled box, with anything more under it. */
export function AnswerCard({
  title,
  action,
  children,
  ...summary
}: ComponentProps<typeof AnswerSummary> & {
  title: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-1.5 rounded-md border bg-surface p-2.5">
      <div className="flex items-center justify-between gap-1.5">
        <h3 className="flex flex-wrap items-center gap-1.5 text-xs font-semibold text-muted">
          {title}
        </h3>
        {action}
      </div>
      <AnswerSummary {...summary} />
      {children}
    </div>
  );
}

export function Rationale({ text }: { text: string }): ReactNode {
  return (
    <p className="border-t pt-1.5 text-[13px] whitespace-pre-wrap wrap-anywhere empty:hidden">
      {text}
    </p>
  );
}
