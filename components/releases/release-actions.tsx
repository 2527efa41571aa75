'use client';

import { Download } from 'lucide-react';
import { useState, type ComponentProps, type ReactNode } from 'react';
import { ActionButton, ActionDialog, type Unblinder } from '@/components/api/actions';
import { api, apiUrl } from '@/components/api/client';
import { Button } from '@/components/ui/button';
import { Field, Textarea } from '@/components/ui/form';

/** Downloads a release, or one file of it. A reviewer who would see hidden labels is asked first. */
export function DownloadButton({
  project,
  release,
  path,
  children,
  ...button
}: { project: string; release: string; path?: string } & ComponentProps<typeof Button>): ReactNode {
  async function download(ask: Unblinder['ask']): Promise<void> {
    const opened = await ask((unblind) =>
      api('POST /projects/{project}/releases/{release}/unblind', { project, release, unblind }),
    );
    if (!opened) return;
    location.assign(
      apiUrl('GET /projects/{project}/releases/{release}/download', { project, release, path }),
    );
  }
  return (
    <ActionButton disabled={false} {...button} refresh={false} run={download}>
      <Download aria-hidden />
      {children}
    </ActionButton>
  );
}

export function WithdrawRelease({ project, name }: { project: string; name: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const withdraw = (reason: string) =>
    api('POST /projects/{project}/releases/{release}/withdraw', { project, release: name, reason });
  return (
    <>
      <Button onClick={() => setOpen(true)}>Withdraw</Button>
      {open && (
        <ActionDialog
          title={`Withdraw release ${name}?`}
          description="Nobody will be able to download, compare or evaluate it, and this cannot be undone. Copies that were already downloaded are not affected, so change any password or key that leaked."
          onClose={() => setOpen(false)}
          verb="Withdraw release"
          danger
          whenArchived
          run={(field) => withdraw(field('reason'))}
        >
          <Field label="Reason (optional)" hint="Leads see it on this page.">
            <Textarea name="reason" maxLength={1000} rows={2} />
          </Field>
        </ActionDialog>
      )}
    </>
  );
}
