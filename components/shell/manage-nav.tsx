'use client';

import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';

const SECTIONS: [path: string, label: string][] = [
  ['', 'People'],
  ['policy', 'Policy'],
  ['batches', 'Batches'],
  ['calibration', 'Calibration'],
  ['constraints', 'Constraints'],
  ['audit', 'Audit log'],
  ['project', 'Project'],
];

export function ManageNav({ project }: { project: string }): ReactNode {
  const here = usePathname().split('/')[4] ?? '';
  return (
    <nav aria-label="Manage" className="sticky top-0 flex w-44 shrink-0 flex-col gap-0.5 py-7 pl-6">
      {SECTIONS.map(([path, label]) => (
        <Link
          key={path}
          href={`/p/${project}/manage${path && `/${path}`}`}
          prefetch={false}
          aria-current={path === here ? 'page' : undefined}
          className="rounded-md px-3 py-1.5 text-muted hover:text-ink aria-[current]:bg-accent-soft aria-[current]:font-medium aria-[current]:text-accent"
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
