'use client';

import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import { Notice } from '@/components/ui/status';
import { saveFile } from '@/components/ui/save-file';
import { refusalIn } from './client';
import { useAction } from './use-action';
import { startWaiting } from './waiting';

async function download(href: string): Promise<void> {
  const endWait = startWaiting();
  try {
    const response = await fetch(href).catch(() => undefined);
    if (!response?.ok) throw await refusalIn(response);
    const name = response.headers.get('content-disposition')?.split("UTF-8''")[1] ?? '';
    saveFile(await response.blob(), decodeURIComponent(name));
  } finally {
    endWait();
  }
}

/** A link to a file that the server must first make. It shows the wait, and any refusal beside itself. */
export function DownloadLink(props: ComponentProps<'a'> & { href: string }): ReactNode {
  const action = useAction({ refresh: false });
  function onClick(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    void action.run(() => download(props.href));
  }
  return (
    <>
      <a {...props} aria-busy={action.busy} onClick={onClick} />
      <Notice tone="danger">{action.error}</Notice>
    </>
  );
}
