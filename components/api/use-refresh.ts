import { useRouter } from 'next/navigation';
import { useEffect, useTransition } from 'react';

/** Reloads the page's data while work is under way, so that results show as they come. */
export function useRefreshWhile(isWorking: boolean, everyMs: number): void {
  const router = useRouter();
  const [loading, startLoading] = useTransition();
  useEffect(() => {
    if (!isWorking || loading) return;
    const timer = setInterval(() => startLoading(() => router.refresh()), everyMs);
    return () => clearInterval(timer);
  }, [isWorking, loading, router, everyMs]);
}
