'use client';

import { Download } from 'lucide-react';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { api, apiUrl } from '../api/client';
import { useAction } from '../api/use-action';
import { useUnblind } from '../api/use-unblind';
import { Button } from '../ui/button';
import { Dialog, DialogActions } from '../ui/dialog';
import { Field, Form, Textarea } from '../ui/form';
import { Notice } from '../ui/status';

/** Downloads a release, or one file of it, after the warning that a blind reviewer is owed. */
export function DownloadButton({
  project,
  release,
  path,
  children,
  ...button
}: { project: string; release: string; path?: string } & ComponentProps<typeof Button>): ReactNode {
  const action = useAction({ refresh: false });
  const { ask, dialog } = useUnblind();
  async function download(): Promise<void> {
    const opened = await ask((unblind) =>
      api('POST /projects/{project}/releases/{release}/unblind', { project, release, unblind }),
    );
    if (!opened) return;
    location.assign(
      apiUrl('GET /projects/{project}/releases/{release}/download', { project, release, path }),
    );
  }
  return (
    <>
      <Button {...button} onClick={() => action.run(download)}>
        <Download aria-hidden />
        {children}
      </Button>
      <Notice tone="danger">{action.error}</Notice>
      {dialog}
    </>
  );
}

export function WithdrawRelease({ project, name }: { project: string; name: string }): ReactNode {
  const action = useAction();
  const [open, setOpen] = useState(false);
  const withdraw = (reason: string) =>
    api('POST /projects/{project}/releases/{release}/withdraw', { project, release: name, reason });
  return (
    <>
      <Button onClick={() => setOpen(true)}>Withdraw</Button>
      {open && (
        <Dialog
          title={`Withdraw release ${name}?`}
          description="Nobody will be able to download, compare or evaluate it, and this cannot be undone. Copies that were already downloaded are not affected, so change any password or key that leaked."
          onClose={() => setOpen(false)}
        >
          <Form whenArchived onFields={(field) => action.run(() => withdraw(field('reason')))}>
            <Field label="Reason (optional)" hint="Leads see it on this page.">
              <Textarea name="reason" maxLength={1000} rows={2} />
            </Field>
            <Notice tone="danger">{action.error}</Notice>
            <DialogActions>
              <Button onClick={() => setOpen(false)}>Cancel</Button>
              <Button type="submit" variant="danger" disabled={action.busy}>
                Withdraw release
              </Button>
            </DialogActions>
          </Form>
        </Dialog>
      )}
    </>
  );
}
