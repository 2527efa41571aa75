'use client';

import { useRouter } from 'next/navigation';
import { useState, type ReactNode } from 'react';
import { api } from '../api/client';
import { useAction } from '../api/use-action';
import { useUnblind } from '../api/use-unblind';
import { UnlessArchived } from '../ui/archived';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { projectHref } from '../ui/links';
import { Notice } from '../ui/status';

export function DeleteEvaluation(at: { project: string; evaluation: string }): ReactNode {
  const router = useRouter();
  const action = useAction();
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
        <Dialog
          title="Delete this evaluation?"
          description="Its report and predictions go. The release stays as it is."
          onClose={() => setAsking(false)}
        >
          <Notice tone="danger">{action.error}</Notice>
          <DialogActions>
            <Button onClick={() => setAsking(false)}>Keep it</Button>
            <Button variant="danger" disabled={action.busy} onClick={() => action.run(remove)}>
              Delete
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}

export function OpenReport(at: { project: string; release: string }): ReactNode {
  const action = useAction();
  const { ask, dialog } = useUnblind();
  const open = () =>
    ask((unblind) =>
      api('POST /projects/{project}/releases/{release}/unblind', { ...at, unblind }),
    );
  return (
    <>
      <Button onClick={() => action.run(open)}>Open the report</Button>
      <Notice tone="danger">{action.error}</Notice>
      {dialog}
    </>
  );
}

export function SpotCheck(at: { project: string; run: string }): ReactNode {
  const action = useAction();
  const send = () => api('POST /projects/{project}/runs/{run}/reopening', at);
  return (
    <>
      <UnlessArchived>
        <Button size="sm" disabled={action.busy} onClick={() => action.run(send)}>
          Spot-check
        </Button>
      </UnlessArchived>
      <Notice tone="danger">{action.error}</Notice>
    </>
  );
}
