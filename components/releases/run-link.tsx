import Link from 'next/link';
import type { ReactNode } from 'react';
import { projectHref } from '../ui/links';

export function RunLink({
  project,
  run,
  step,
  children,
}: {
  project: string;
  run: string;
  step?: number;
  children: ReactNode;
}): ReactNode {
  return (
    <Link
      prefetch={false}
      // The page behind holds a scan or a comparison that leaving it would lose.
      target="_blank"
      className="link wrap-anywhere"
      href={projectHref(project, `runs/${run}`, { step })}
    >
      {children}
    </Link>
  );
}
