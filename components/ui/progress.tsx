import type { ReactNode } from 'react';

/** `total` is null while the amount of work is not known. */
export function Progress({
  label,
  done,
  total,
}: {
  label: string;
  done: number;
  total: number | null;
}): ReactNode {
  const percent = total ? Math.min(100, Math.round((100 * done) / total)) : undefined;
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={percent}
      className="h-1.5 w-full overflow-hidden rounded-full bg-line"
    >
      <div
        className={`h-full bg-accent transition-[width] ${percent === undefined ? 'animate-pulse' : ''}`}
        style={{ width: `${percent ?? 100}%` }}
      />
    </div>
  );
}
