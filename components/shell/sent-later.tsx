'use client';

import { Suspense, useState, type ReactNode } from 'react';
import { Working } from '@/components/ui/working';

/** Shows the sign in place of a page that was not ready when its frame was sent. */
export function SentLater({ late, children }: { late: boolean; children: ReactNode }): ReactNode {
  // A refresh is never late, and taking the boundary away would reset everything inside it.
  const [wasLate] = useState(late);
  if (!wasLate) return children;
  const sign = (
    <div role="status">
      <Working />
    </div>
  );
  return <Suspense fallback={sign}>{children}</Suspense>;
}
