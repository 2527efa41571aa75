'use client';

import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { ActionButton, ActionDialog, type Unblinder } from '@/components/api/actions';
import { api } from '@/components/api/client';
import { UnlessArchived } from '@/components/ui/archived';
import { Button } from '@/components/ui/button';
import { projectHref } from '@/components/ui/links';

export function DeleteEvaluation(at: { project: string; evaluation: string }): ReactNode {
  const router = useRouter();

  const [asking, setAsking] = useState(false);
  async function remove(): Promise<void> {
    await api('DELETE /projects/{project}/evaluations/{evaluation}', at);
    router.replace(projectHref(at.project, 'evaluations'));
  }
  return (
    <>
      <UnlessArchived>
        <Button variant="ghost" size="sm" onClick={() => setAsking(true)}>
          Delete
        </Button>
      </UnlessArchived>
      {asking && (
        <ActionDialog
          title="Delete this evaluation?"
          description="Its report and predictions are deleted. The release is not changed."
          onClose={() => setAsking(false)}
          verb="Delete"
          cancel="Keep it"
          danger
          run={remove}
        />
      )}
    </>
  );
}

export function OpenReport(at: { project: string; release: string }): ReactNode {
  const open = (ask: Unblinder['ask']) =>
    ask((unblind) =>
      api('POST /projects/{project}/releases/{release}/unblind', { ...at, unblind }),
    );
  return <ActionButton run={open}>Open the report</ActionButton>;
}

export function SpotCheck(at: { project: string; run: string }): ReactNode {
  const send = () => api('POST /projects/{project}/runs/{run}/reopening', at);
  return (
    <UnlessArchived>
      <ActionButton size="sm" run={send}>
        Spot-check
      </ActionButton>
    </UnlessArchived>
  );
}
