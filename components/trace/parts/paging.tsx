import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLoad } from '@/components/api/use-api';
import { formatCount } from '@/lib/core/format';
import { countPoints } from '@/lib/core/reading/code-points';
import { PAGE_LENGTH } from '@/lib/core/reading/pages';
import { ToolButton } from '../tool-button';

export type LoadPage = (step: number, part: number, page: number) => Promise<string>;

interface Page {
  number: number;
  text: string;
}

interface Wanted {
  step: number;
  part: number;
  /** What came with the step, and the whole length if that was cut. */
  opening: string;
  length: number | undefined;
  /** Undefined while the opening is enough. */
  page: number | undefined;
}

/** One page of a huge part. The last page stays on screen until the next has arrived. */
export function usePage(
  { step, part, opening, length, page }: Wanted,
  loadPage: LoadPage,
): Page & { problem?: string; waiting?: boolean } {
  const alreadyHere =
    length === undefined ||
    page === undefined ||
    (page === 0 && countPoints(opening) === PAGE_LENGTH);
  const number = page ?? 0;
  const load = async (): Promise<Page> => ({ number, text: await loadPage(step, part, number) });
  const { data, latest, error } = useLoad([step, part, number], load, { enabled: !alreadyHere });
  const first = { number: 0, text: opening };
  return alreadyHere ? first : { ...(latest ?? first), problem: error, waiting: !error && !data };
}

interface PagerProps {
  page: number;
  length: number;
  onPage: (page: number) => void;
}

export function Pager({ page, length, onPage }: PagerProps): ReactNode {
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
