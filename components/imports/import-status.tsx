import type { ReactNode } from 'react';
import { isRunning } from '@/components/api/client';
import { Badge, type Tone } from '@/components/ui/status';
import type { ImportSummary } from '@/lib/core/api/imports';
import { formatCount, plural } from '@/lib/core/format';

function status(summary: ImportSummary): [string, Tone] {
  const { started, report, job } = summary;
  if (!started) return ['Not imported yet', 'accent'];
  if (summary.undoneAt) return ['Undone', 'neutral'];
  if (report?.totals.rejected) return [`${formatCount(report.totals.rejected)} rejected`, 'warn'];
  if (report) return ['Imported', 'ok'];
  if (isRunning(job)) return ['Importing', 'accent'];
  if (job?.status === 'failed') return ['Failed', 'danger'];
  return [job ? 'Cancelled' : 'Unfinished', 'neutral'];
}

export function ImportStatus({ summary }: { summary: ImportSummary }): ReactNode {
  const [text, tone] = status(summary);
  return <Badge tone={tone}>{text}</Badge>;
}

/** "results (58 files)", or "1.json and 57 more files". */
export function importTitle({ firstFile, fileCount, folder }: ImportSummary): string {
  const name = firstFile?.split('/').at(-1) ?? 'No files kept';
  if (fileCount < 2) return name;
  return folder
    ? `${folder} (${plural(fileCount, 'file')})`
    : `${name} and ${plural(fileCount - 1, 'more file')}`;
}
