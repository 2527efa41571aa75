'use client';

import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { useAction } from '../api/use-action';
import { Button } from '../ui/button';
import { Notice } from '../ui/status';

export function StartButton({
  project,
  children,
}: {
  project: string;
  children: ReactNode;
}): ReactNode {
  const router = useRouter();
  const action = useAction({ refresh: false });
  const start = async (): Promise<void> => {
    const run = (await api('POST /projects/{project}/claims', { project })).assignment?.view.run.id;
    router.push(`/p/${project}/review${run ? `?run=${run}` : ''}`);
  };
  return (
    <>
      <Button variant="primary" disabled={action.busy} onClick={() => action.run(start)}>
        {children}
      </Button>
      <Notice tone="danger">{action.error}</Notice>
    </>
  );
}
