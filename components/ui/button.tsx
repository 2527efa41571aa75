import clsx from 'clsx';
import NextLink from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

const VARIANTS = {
  primary: 'border-transparent bg-accent text-on-accent hover:opacity-90',
  secondary: 'border-line-strong bg-surface text-ink hover:bg-sunken',
  ghost: 'border-transparent text-muted hover:bg-sunken hover:text-ink',
  danger: 'border-danger/40 bg-surface text-danger hover:bg-danger-soft',
};
const SIZES = { sm: 'h-7 gap-1.5 px-2 text-xs', md: 'h-8 gap-2 px-3', lg: 'h-10 gap-2 px-5' };

interface Look {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string;
}

export function buttonClass({ variant = 'secondary', size = 'md', className }: Look = {}): string {
  return clsx(
    'inline-flex shrink-0 items-center justify-center rounded-md border font-medium whitespace-nowrap disabled:opacity-50 [&_svg]:size-4 [&_svg]:shrink-0',
    VARIANTS[variant],
    SIZES[size],
    className,
  );
}

export function Button({
  variant,
  size,
  className,
  ...props
}: Look & ComponentProps<'button'>): ReactNode {
  return <button type="button" className={buttonClass({ variant, size, className })} {...props} />;
}

/** A link within the app. Pages are not prefetched, because each one runs database queries. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}

export function ButtonLink({
  variant,
  size,
  className,
  ...props
}: Look & ComponentProps<typeof Link>): ReactNode {
  return <Link className={buttonClass({ variant, size, className })} {...props} />;
}

/** A key hint. It takes the colour of the text around it and is left out of accessible names. */
export function Kbd({ children }: { children: ReactNode }): ReactNode {
  return (
    <kbd
      aria-hidden
      className="inline-flex h-4.5 min-w-4.5 shrink-0 items-center justify-center rounded border border-current/25 px-1 font-sans text-[11px] leading-none font-normal"
    >
      {children}
    </kbd>
  );
}

/** A button that looks like a link, for an action within a sentence. */
export function TextButton({ className, ...props }: ComponentProps<'button'>): ReactNode {
  return <button type="button" className={clsx('link', className)} {...props} />;
}
