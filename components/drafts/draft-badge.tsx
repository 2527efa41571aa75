'use client';

import type { ReactNode } from 'react';
import { useApi } from '@/components/api/use-api';
import { Badge } from '@/components/ui/status';
import type { DraftSubject } from '@/lib/core/api/drafts';
import { sameData } from '@/lib/core/json';

/** Tells a lead that they have a draft, on the page that shows what is published. */
export function DraftBadge(target: { project: string; subject: DraftSubject }): ReactNode {
  // An editor that has just been left is still saving its last edit.
  const { data } = useApi('GET /projects/{project}/drafts/{subject}', target, { delayMs: 300 });
  if (!data || sameData(data.draft, data.start)) return null;
  return <Badge tone="warn">You have an unpublished draft</Badge>;
}
