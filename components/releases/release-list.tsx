import Link from 'next/link';
import type { ReactNode } from 'react';
import { isRunning } from '@/components/api/job-progress';
import type { ReleaseView } from '@/lib/core/api/releases';
import { formatCount } from '@/lib/core/format';
import { countLeftOut } from '@/lib/core/release/summary';
import { JobProgress } from '../api/job-progress';
import { projectHref } from '../ui/links';
import { Card } from '../ui/page';
import { Badge } from '../ui/status';
import { Table, Td, Th } from '../ui/table';
import { Time } from '../ui/time';
import { DownloadButton } from './release-actions';

/** The progress of a release that is being cut, or why it stopped. */
export function Unfinished({
  project,
  release: { job },
}: {
  project: string;
  release: ReleaseView;
}): ReactNode {
  if (job && isRunning(job)) return <JobProgress project={project} job={job.id} />;
  return (
    <p className="wrap-anywhere text-danger">
      {job?.error ?? 'Cancelled.'} Nothing was released, and the name is free to use again.
    </p>
  );
}

export function ReleaseList({
  project,
  releases,
}: {
  project: string;
  releases: ReleaseView[];
}): ReactNode {
  if (releases.length === 0) return null;
  return (
    <Card flush>
      <Table label="Releases">
        <thead>
          <tr>
            <Th>Name</Th>
            <Th>Cut</Th>
            <Th numeric>Runs</Th>
            <Th numeric>Final labels</Th>
            <Th numeric>Left out</Th>
            <Th>Digest</Th>
            <Th>
              <span className="sr-only">Download</span>
            </Th>
          </tr>
        </thead>
        <tbody>
          {releases.map((release) => {
            const { id, name, createdAt, summary, withdrawnAt } = release;
            return (
              <tr key={id}>
                <Td>
                  <Link
                    prefetch={false}
                    className="link font-medium"
                    href={projectHref(project, `releases/${id}`)}
                  >
                    {name}
                  </Link>
                </Td>
                <Td className="text-muted">
                  <Time value={createdAt} />
                </Td>
                {summary ? (
                  <>
                    <Td numeric>{formatCount(summary.counts.runs)}</Td>
                    <Td numeric>{formatCount(summary.counts.labels)}</Td>
                    <Td numeric>{formatCount(countLeftOut(summary.leftOut))}</Td>
                    <Td className="font-mono text-xs text-muted">{summary.digest.slice(0, 12)}</Td>
                    <Td numeric>
                      {withdrawnAt ? (
                        <Badge>Withdrawn</Badge>
                      ) : (
                        <DownloadButton
                          project={project}
                          release={id}
                          size="sm"
                          aria-label={`Download ${name}`}
                        >
                          Download
                        </DownloadButton>
                      )}
                    </Td>
                  </>
                ) : (
                  <Td colSpan={5}>
                    <Unfinished project={project} release={release} />
                  </Td>
                )}
              </tr>
            );
          })}
        </tbody>
      </Table>
    </Card>
  );
}
