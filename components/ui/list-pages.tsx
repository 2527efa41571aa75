'use client';

import { usePathname, useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { PageLinks } from './links';

/** `PageLinks` for a list whose place is the address's `cursor`. The rest of the query is kept. */
export function ListPages({ nextCursor }: { nextCursor: string | null }): ReactNode {
  const [path, query] = [usePathname(), useSearchParams()];
  const hrefOf = (cursor?: string): string => {
    const next = new URLSearchParams(query);
    if (cursor) next.set('cursor', cursor);
    else next.delete('cursor');
    return next.size ? `${path}?${next}` : path;
  };
  return <PageLinks cursor={query.get('cursor') ?? undefined} {...{ nextCursor, hrefOf }} />;
}
