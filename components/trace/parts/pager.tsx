import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '@/lib/core/format';
import { PAGE_LENGTH } from '@/lib/core/reading/pages';
import { ToolButton } from '../tool-button';

export function Pager({
  page,
  length,
  onPage,
}: {
  page: number;
  length: number;
  onPage: (page: number) => void;
}): ReactNode {
  const last = Math.ceil(length / PAGE_LENGTH) - 1;
  if (last < 1) return null;
  const moves = [
    { label: 'First page', to: 0, icon: <ChevronFirst /> },
    { label: 'Previous page', to: Math.max(0, page - 1), icon: <ChevronLeft /> },
    { label: 'Next page', to: Math.min(last, page + 1), icon: <ChevronRight /> },
    { label: 'Last page', to: last, icon: <ChevronLast /> },
  ];
  return (
    <div className="flex items-center text-xs text-muted select-none">
      <span className="mr-auto tabular-nums">
        Page {page + 1} of {formatCount(last + 1)} ({formatCount(length)} characters)
      </span>
      {moves.map(({ label, to, icon }) => (
        <ToolButton key={label} label={label} disabled={to === page} onClick={() => onPage(to)}>
          {icon}
        </ToolButton>
      ))}
    </div>
  );
}
