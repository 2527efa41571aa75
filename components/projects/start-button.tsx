'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { ActionButton } from '@/components/api/actions';
import { api } from '@/components/api/client';

export function StartButton({
  project,
  children,
}: {
  project: string;
  children: ReactNode;
}): ReactNode {
  const router = useRouter();

  const start = async (): Promise<void> => {
    const run = (await api('POST /projects/{project}/claims', { project })).assignment?.view.run.id;
    router.push(`/p/${project}/review${run ? `?run=${run}` : ''}`);
  };
  return (
    <ActionButton variant="primary" refresh={false} run={start}>
      {children}
    </ActionButton>
  );
}
