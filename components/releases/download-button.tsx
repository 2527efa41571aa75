'use client';

import { Download } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { api, apiUrl } from '../api/client';
import { useAction } from '../api/use-action';
import { useUnblind } from '../api/use-unblind';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';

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
