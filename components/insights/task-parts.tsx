// What the pages of tasks, versions and starts have in common.
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { DownloadLink } from '@/components/api/download-link';
import { QuietLink } from '@/components/charts/figure';
import { buttonClass } from '@/components/ui/button';
import { runsHref } from '@/components/ui/links';
import type { RunFilter } from '@/lib/core/api/run-table';
import type { NamedTask } from '@/lib/core/api/task-insights';
import type { TaskSet } from '@/lib/core/insights/run-sets';

export interface Scope {
  project: string;
  filter: RunFilter;
}

/** The runs of a set of tasks, of those that the page's filter chose. */
export function taskSetHref({ project, filter }: Scope, set: TaskSet, more?: RunFilter): string {
  const among = Object.keys(filter).length > 0 ? filter : undefined;
  return runsHref(project, { tasks: JSON.stringify({ ...set, among }), ...more });
}

/** The sentence that the reader came for. */
export function Answer({ title, children }: { title: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="max-w-4xl">
      <h2 className="text-lg font-semibold tracking-tight wrap-anywhere">{title}</h2>
      <p className="mt-1 text-muted">{children}</p>
    </div>
  );
}

/** What the figures cover and leave out. Sentences that do not apply are false or 0. */
export function Coverage({ notes }: { notes: (string | false | 0)[] }): ReactNode {
  const text = notes.filter(Boolean).join(' ');
  return text && <p className="max-w-4xl text-xs text-muted">{text}</p>;
}

export function TaskName({ task, href }: { task: NamedTask; href: string }): ReactNode {
  return (
    <>
      <span className="line-clamp-1 font-medium wrap-anywhere">
        <QuietLink href={href}>{task.taskId ?? (task.text.trim() || 'No task given')}</QuietLink>
      </span>
      {task.taskId !== null && (
        <span className="line-clamp-1 text-xs wrap-anywhere text-muted">{task.text}</span>
      )}
    </>
  );
}

/** For a table that is longer than its page. */
export function CsvLink({ title, href }: { title: string; href: string }): ReactNode {
  return (
    <DownloadLink
      className={buttonClass({ variant: 'ghost', size: 'sm' })}
      aria-label={`Download ${title} as CSV`}
      href={href}
    >
      <Download aria-hidden />
      CSV
    </DownloadLink>
  );
}
