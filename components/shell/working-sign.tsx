'use client';

import { useEffect, type ReactNode } from 'react';
import { startWaiting, useLongWaits } from '@/components/api/waiting';
import { Working } from '@/components/ui/working';

/**
 * Next has no event for the end of a navigation or a refresh. Each is a fetch with the header `RSC`,
 * so watching those covers every link, filter and refresh. Only the latest is waited for.
 */
function watchPageRequests(): () => void {
  const plainFetch = window.fetch;
  let endLatest = (): void => undefined;
  window.fetch = (input, init) => {
    const reply = plainFetch(input, init);
    const headers = new Headers(init?.headers);
    if (headers.has('rsc') && !headers.has('next-router-prefetch')) {
      endLatest();
      const end = (endLatest = startWaiting());
      // The headers can come long before the page does.
      reply.then((response) => response.clone().arrayBuffer()).then(end, end);
    }
    return reply;
  };
  const listening = new AbortController();
  window.addEventListener('popstate', () => endLatest(), listening);
  return () => {
    window.fetch = plainFetch;
    listening.abort();
  };
}

export function WorkingSign(): ReactNode {
  useEffect(watchPageRequests, []);
  return <div aria-live="polite">{useLongWaits() > 0 && <Working />}</div>;
}
