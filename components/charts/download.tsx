'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';

const MEDIA_TYPES = { csv: 'text/csv', svg: 'image/svg+xml' };

export function DownloadButton({
  title,
  format,
  content,
}: {
  title: string;
  format: keyof typeof MEDIA_TYPES;
  content: () => string | Promise<string>;
}): ReactNode {
  async function save() {
    // Excel reads a CSV as UTF-8 only after a byte order mark.
    const parts = [format === 'csv' ? '\uFEFF' : '', await content()];
    const link = document.createElement('a');
    link.href = URL.createObjectURL(
      new Blob(parts, { type: `${MEDIA_TYPES[format]};charset=utf-8` }),
    );
    link.download = `${title
      .toLowerCase()
      .replaceAll("'", '')
      .replace(/[^\p{L}\p{N}]+/gu, '-')}.${format}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
  }
  const name = format.toUpperCase();
  return (
    <Button variant="ghost" size="sm" aria-label={`Download ${title} as ${name}`} onClick={save}>
      <Download aria-hidden />
      {name}
    </Button>
  );
}
