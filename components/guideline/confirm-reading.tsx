'use client';

import type { ReactNode } from 'react';
import { api } from '../api/client';
import { useAction } from '../api/use-action';
import { Button } from '../ui/button';
import { Notice } from '../ui/status';

export function ConfirmReading(input: { project: string; version: number }): ReactNode {
  const action = useAction();
  const confirm = (): Promise<unknown> =>
    api('POST /projects/{project}/guideline/confirmation', input);
  return (
    <>
      <Notice tone="danger">{action.error}</Notice>
      <Button variant="primary" disabled={action.busy} onClick={() => action.run(confirm)}>
        I have read version {input.version}
      </Button>
    </>
  );
}
