import clsx from 'clsx';
import type { ReactNode } from 'react';
import { TONES, type Tone } from './badge';

/** A message in the flow of a page. It renders nothing without one, so an error can be passed as is. */
export function Notice({
  tone = 'neutral',
  className,
  children,
}: {
  tone?: Tone;
  className?: string;
  children: ReactNode;
}): ReactNode {
  if (!children) return null;
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className={clsx('rounded-md px-3 py-2 wrap-anywhere', TONES[tone], className)}
    >
      {children}
    </div>
  );
}
