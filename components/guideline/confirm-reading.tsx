'use client';

import type { ReactNode } from 'react';
import { ActionButton } from '@/components/api/actions';
import { api } from '@/components/api/client';

export function ConfirmReading(input: { project: string; version: number }): ReactNode {
  const confirm = (): Promise<unknown> =>
    api('POST /projects/{project}/guideline/confirmation', input);
  return (
    <ActionButton variant="primary" run={confirm}>
      I have read version {input.version}
    </ActionButton>
  );
}
