import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

/** Takes plain `thead` and `tbody`. `label` names it for screen readers. */
export function Table({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="relative overflow-x-auto" role="group" aria-label={label} tabIndex={0}>
      <table aria-label={label} className="w-full text-left [&_tbody_tr]:border-t">
        {children}
      </table>
    </div>
  );
}

type Cell<Tag extends 'th' | 'td'> = ComponentProps<Tag> & { numeric?: boolean };
const PADDING = 'px-3 py-2 first:pl-4 last:pr-4';

export function Th({ numeric, className, ...props }: Cell<'th'>): ReactNode {
  const look = 'text-xs font-medium whitespace-nowrap text-muted';
  return <th className={clsx(PADDING, look, numeric && 'text-right', className)} {...props} />;
}

export function Td({ numeric, className, ...props }: Cell<'td'>): ReactNode {
  return (
    <td className={clsx(PADDING, numeric && 'text-right tabular-nums', className)} {...props} />
  );
}
