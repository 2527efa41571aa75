import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';

const LOOKS = {
  line: {
    list: 'gap-5 border-b',
    tab: '-mb-px border-b-2 pb-2 font-medium',
    on: 'border-accent',
    off: 'border-transparent text-muted hover:text-ink',
  },
  pills: {
    list: 'gap-1.5',
    tab: 'rounded-md border px-2.5 py-1 text-xs font-medium',
    on: 'border-transparent bg-accent-soft text-accent',
    off: 'bg-surface text-muted hover:text-ink',
  },
};

/** A choice between views that lives in the URL. */
export function LinkTabs({
  label,
  look,
  tabs,
}: {
  label: string;
  look: keyof typeof LOOKS;
  tabs: { name: string; href: string; current: boolean }[];
}): ReactNode {
  const { list, tab, on, off } = LOOKS[look];
  return (
    <nav aria-label={label} className={clsx('flex flex-wrap', list)}>
      {tabs.map(({ name, href, current }) => (
        <Link
          key={href}
          href={href}
          prefetch={false}
          scroll={false}
          aria-current={current ? 'page' : undefined}
          className={clsx(tab, current ? on : off)}
        >
          {name}
        </Link>
      ))}
    </nav>
  );
}
