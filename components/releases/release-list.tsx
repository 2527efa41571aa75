import type { ReactNode } from 'react';
import { isRunning } from '@/components/api/client';
import { JobProgress } from '@/components/api/job-progress';
import { Link } from '@/components/ui/button';
import { projectHref } from '@/components/ui/links';
import { Card } from '@/components/ui/page';
import { Badge } from '@/components/ui/status';
import { hiddenHeading, numeric, Table, Td } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import type { ReleaseView } from '@/lib/core/api/releases';
import { formatCount } from '@/lib/core/format';
import { countLeftOut } from '@/lib/core/release/summary';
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
      <Table
        label="Releases"
        columns={[
          'Name',
          'Cut',
          numeric('Runs'),
          numeric('Final labels'),
          numeric('Left out'),
          'Digest',
          hiddenHeading('Download'),
        ]}
      >
        {releases.map((release) => {
          const { id, name, createdAt, summary, withdrawnAt } = release;
          return (
            <tr key={id}>
              <Td>
                <Link className="link font-medium" href={projectHref(project, `releases/${id}`)}>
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
      </Table>
    </Card>
  );
}
