'use client';

import type { ReactNode } from 'react';
import { Notice } from '@/components/ui/status';
import { useApi } from './use-api';

const POLL_MS = 3000;

/** Goes wherever someone waits for the worker. It shows nothing while one is running. */
export function WorkerNotice({ className }: { className?: string }): ReactNode {
  const { data } = useApi('GET /workers', {}, { refetchInterval: POLL_MS });
  if (data?.running !== 0) return null;
  return (
    <Notice tone="warn" className={className}>
      <strong className="font-semibold">No worker is running.</strong> This will carry on by itself
      once one is. Ask the operator to restart the server, or to run{' '}
      <code className="whitespace-nowrap">faultline worker</code>.
    </Notice>
  );
}
