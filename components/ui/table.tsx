import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';

type Column = string | ComponentProps<typeof Th>;

/** A column of numbers, aligned to the right. */
export const numeric = (children: string): Column => ({ children, numeric: true });

/** A column of buttons, whose heading only a screen reader gives. */
export const hiddenHeading = (name: string): Column => ({
  children: <span className="sr-only">{name}</span>,
});

interface TableProps {
  /** Names the table for screen readers. */
  label: string;
  columns: Column[];
  bodyClassName?: string;
  /** The rows. */
  children: ReactNode;
}

export function Table({ label, columns, bodyClassName, children }: TableProps): ReactNode {
  return (
    <div className="relative overflow-x-auto" role="group" aria-label={label} tabIndex={0}>
      <table aria-label={label} className="w-full text-left [&_tbody_tr]:border-t">
        <thead>
          <tr>
            {columns.map((column, at) => (
              <Th key={at} {...(typeof column === 'string' ? { children: column } : column)} />
            ))}
          </tr>
        </thead>
        <tbody className={bodyClassName}>{children}</tbody>
      </table>
    </div>
  );
}

type Cell<Tag extends 'th' | 'td'> = ComponentProps<Tag> & { numeric?: boolean };
const PADDING = 'px-3 py-2 first:pl-4 last:pr-4';

function Th({ numeric, className, ...props }: Cell<'th'>): ReactNode {
  const look = 'text-xs font-medium whitespace-nowrap text-muted';
  return <th className={clsx(PADDING, look, numeric && 'text-right', className)} {...props} />;
}

export function Td({ numeric, className, ...props }: Cell<'td'>): ReactNode {
  return (
    <td className={clsx(PADDING, numeric && 'text-right tabular-nums', className)} {...props} />
  );
}
