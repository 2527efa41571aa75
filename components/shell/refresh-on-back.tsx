'use client';

import { useRouter } from 'next/navigation';
import { useEffect } from 'react';
import { takeWrites } from '@/components/api/client';

/** The workspaces ask the server for themselves. A second answer could restart one in mid-edit. */
const inWorkspace = (): boolean =>
  /^\/p\/[^/]+\/(review|adjudicate\/rule)$/.test(location.pathname);

/** Back and Forward restore a page as it was first sent. After a write, this asks for it again. */
export function RefreshOnBack(): null {
  const router = useRouter();
  useEffect(() => {
    function refresh(): void {
      if (!inWorkspace()) void takeWrites()?.then(() => inWorkspace() || router.refresh());
    }
    const listening = new AbortController();
    // The timer lets Next's own listener restore the page first.
    window.addEventListener('popstate', () => setTimeout(refresh), listening);
    return () => listening.abort();
  }, [router]);
  return null;
}
