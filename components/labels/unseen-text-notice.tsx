import Link from 'next/link';
import type { ReactNode } from 'react';
import { plural } from '@/lib/core/format';
import { Notice } from '../ui/notice';

export function UnseenTextNotice({
  project,
  total,
}: {
  project: string;
  total: number;
}): ReactNode {
  if (total === 0) return null;
  return (
    <Notice tone="warn">
      {plural(total, 'label holds', 'labels hold')} an explanation that the form did not show to the
      person who submitted it.{' '}
      <Link href={`/p/${project}/unseen-text`} className="link">
        Check the unseen text
      </Link>
    </Notice>
  );
}
