import type { ReactNode } from 'react';
import { Link } from '@/components/ui/button';
import { projectHref } from '@/components/ui/links';

interface RunLinkProps {
  project: string;
  run: string;
  step?: number;
  children: ReactNode;
}

export function RunLink({ project, run, step, children }: RunLinkProps): ReactNode {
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
