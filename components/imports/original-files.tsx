'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatBytes } from '@/lib/core/format';
import { Button, ButtonLink } from '../ui/button';
import { Card } from '../ui/page';

export type FilePage = { items: { path: string; size: number }[]; nextCursor: string | null };

export function OriginalFiles({
  files,
  onDownload,
}: {
  files: FilePage;
  onDownload(path: string): void;
}): ReactNode {
  const { items, nextCursor } = files;
  if (!items.length) return null;
  return (
    <Card
      flush
      title="Original files"
      description="They can hold labels and reference answers, so opening one is recorded."
      actions={
        nextCursor && (
          <ButtonLink size="sm" href={`?cursor=${encodeURIComponent(nextCursor)}`}>
            More files
          </ButtonLink>
        )
      }
    >
      <ul className="max-h-96 divide-y overflow-y-auto border-t">
        {items.map(({ path, size }) => (
          <li key={path} className="flex items-center gap-4 py-1 pr-2 pl-4">
            <span className="min-w-0 flex-1 font-mono text-xs wrap-anywhere">{path}</span>
            <span className="text-xs text-muted tabular-nums">{formatBytes(size)}</span>
            <Button
              size="sm"
              variant="ghost"
              aria-label={`Download ${path}`}
              onClick={() => onDownload(path)}
            >
              <Download aria-hidden />
            </Button>
          </li>
        ))}
      </ul>
    </Card>
  );
}
