'use client';

import { useRouter } from 'next/navigation';
import { useEffect, useState, type ReactNode } from 'react';

const shownBefore = new Set<string>();

/**
 * Back and Forward restore a page as the server first sent it, which may be many runs and edits ago.
 * This shows each `visit` once, and asks the server again when one returns. Key it by `visit`.
 */
export function FreshVisit({ visit, children }: { visit: string; children: ReactNode }): ReactNode {
  const router = useRouter();
  const [stale] = useState(() => shownBefore.has(visit));
  useEffect(() => {
    shownBefore.add(visit);
    if (stale) router.refresh();
  }, [router, stale, visit]);
  return stale ? <main aria-busy className="h-full bg-surface" /> : children;
}
