import clsx from 'clsx';
import type { ReactNode } from 'react';

interface Headed {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

const WIDTHS = { narrow: 'max-w-3xl', normal: 'max-w-6xl', wide: 'max-w-[100rem]' };

/** The frame of every page that is not the reader. */
export function Page({
  title,
  description,
  actions,
  width = 'normal',
  children,
}: Headed & { width?: keyof typeof WIDTHS }): ReactNode {
  return (
    <main className={clsx('mx-auto flex w-full flex-col gap-6 px-6 py-7', WIDTHS[width])}>
      <div className="flex flex-wrap items-start justify-between gap-4">
        <div className="min-w-0">
          <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {description && <p className="mt-1 max-w-3xl text-muted">{description}</p>}
        </div>
        {actions && <div className="flex items-center gap-2">{actions}</div>}
      </div>
      {children}
    </main>
  );
}

/** A titled section. `flush` drops the padding, for a table. `stack` spaces out its children. */
export function Card({
  title,
  description,
  actions,
  flush,
  stack,
  className,
  children,
}: Partial<Headed> & { flush?: boolean; stack?: boolean; className?: string }): ReactNode {
  return (
    <section className={clsx('min-w-0 rounded-lg border bg-surface', className)}>
      {title && (
        <div className={clsx('flex items-start justify-between gap-4 px-4 pt-4', flush && 'pb-3')}>
          <div className="min-w-0">
            <h2 className="font-semibold wrap-anywhere">{title}</h2>
            {description && <p className="mt-0.5 text-muted">{description}</p>}
          </div>
          {actions && <div className="flex shrink-0 items-center gap-2">{actions}</div>}
        </div>
      )}
      <div className={clsx(!flush && 'p-4', stack && 'flex flex-col gap-3')}>{children}</div>
    </section>
  );
}

/** Says why there is nothing here and what to do next. */
export function EmptyState({ title, description, actions }: Headed): ReactNode {
  return (
    <div className="flex flex-col items-center gap-1 rounded-lg border border-dashed border-line-strong px-6 py-12 text-center">
      <p className="text-base font-semibold">{title}</p>
      {description && <p className="max-w-lg text-muted">{description}</p>}
      {actions && <div className="mt-3 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}
