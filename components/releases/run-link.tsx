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
      // The page behind holds a scan or a comparison that leaving it would lose.
      target="_blank"
      className="link wrap-anywhere"
      href={projectHref(project, `runs/${run}`, { step })}
    >
      {children}
    </Link>
  );
}
