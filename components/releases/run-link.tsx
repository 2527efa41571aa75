import type { ReactNode } from 'react';
import { Link } from '@/components/ui/button';
import { projectHref } from '@/components/ui/links';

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
      // A new tab, because leaving this page would lose its scan or comparison.
      target="_blank"
      className="link wrap-anywhere"
      href={projectHref(project, `runs/${run}`, { step })}
    >
      {children}
    </Link>
  );
}
