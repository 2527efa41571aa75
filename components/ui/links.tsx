import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { RunFilter } from '@/lib/core/api/run-table';
import { ButtonLink, Link } from './button';

export type Query = Record<string, string | number | undefined>;

/** A page of a project, with a query that leaves out what is undefined. */
export function projectHref(project: string, page: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
  return `/p/${project}/${page}${given.length ? `?${new URLSearchParams(given)}` : ''}`;
}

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

interface LinkTabsProps {
  label: string;
  look: keyof typeof LOOKS;
  tabs: { name: string; href: string; current: boolean }[];
}

/** A choice between views that lives in the URL. */
export function LinkTabs({ label, look, tabs }: LinkTabsProps): ReactNode {
  const { list, tab, on, off } = LOOKS[look];
  return (
    <nav aria-label={label} className={clsx('flex flex-wrap', list)}>
      {tabs.map(({ name, href, current }) => (
        <Link
          key={href}
          href={href}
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

/** The table of runs, narrowed to those behind a figure. */
export function runsHref(project: string, filter: RunFilter): string {
  return projectHref(project, 'runs', filter);
}

interface PageLinksProps {
  cursor?: string;
  nextCursor: string | null;
  hrefOf(cursor?: string): string;
}

/** Links to the next page of a list and back to its first page. */
export function PageLinks({ cursor, nextCursor, hrefOf }: PageLinksProps): ReactNode {
  if (!cursor && !nextCursor) return null;
  return (
    <nav aria-label="Pages" className="flex justify-center gap-2">
      {cursor && <ButtonLink href={hrefOf()}>First page</ButtonLink>}
      {nextCursor && <ButtonLink href={hrefOf(nextCursor)}>Next page</ButtonLink>}
    </nav>
  );
}
