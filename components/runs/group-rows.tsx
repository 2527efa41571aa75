import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { apiUrl } from '@/components/api/client';
import { DownloadLink } from '@/components/api/download-link';
import { buttonClass, Link } from '@/components/ui/button';
import { runsHref } from '@/components/ui/links';
import { Card } from '@/components/ui/page';
import { numeric, Table, Td } from '@/components/ui/table';
import type { RunGroups } from '@/lib/core/api/run-groups';
import type { RunFilter } from '@/lib/core/api/run-table';
import { formatCount, formatPercent, plural } from '@/lib/core/format';
import { keyName, withValue } from '@/lib/core/run-table/keys';

interface Props extends RunGroups {
  project: string;
  filter: RunFilter;
  by: string;
}

/** A number that opens its runs. Zero has none to open. */
export function RunCount({ count, href }: { count: number; href: string }): ReactNode {
  if (count === 0) return <span className="text-muted">0</span>;
  return (
    <Link className="link" href={href}>
      {formatCount(count)}
    </Link>
  );
}

export function GroupRows({ project, filter, by, groups, total, hidden }: Props): ReactNode {
  const notes = [
    total > groups.length && `These are the ${groups.length} largest; the download has all.`,
    'A run with several values counts for each. The rate leaves out unknown and hidden outcomes.',
    hidden > 0 &&
      `The metadata of ${plural(hidden, 'run')} is hidden with the outcome or reference, so counts as no value.`,
  ];
  const file = apiUrl('GET /projects/{project}/run-groups-file', { project, ...filter, by });
  return (
    <Card
      flush
      title={`Grouped by ${keyName(by)}: ${plural(total, 'group')}`}
      description={notes.filter(Boolean).join(' ')}
      actions={
        <DownloadLink className={buttonClass({ size: 'sm' })} href={file}>
          <Download /> Download groups
        </DownloadLink>
      }
    >
      <Table
        label="Groups"
        columns={[keyName(by), ...['Runs', 'Failed', 'Succeeded', 'Failure rate'].map(numeric)]}
      >
        {groups.map(({ value, name, runs, failed, succeeded, failureRate }) => {
          const own = withValue(filter, by, value);
          const href = (outcome = own.outcome): string => runsHref(project, { ...own, outcome });
          return (
            <tr key={JSON.stringify(value)} className="hover:bg-canvas">
              <Td className="w-1/2 max-w-0 truncate" title={name}>
                <span className={value === null ? 'text-muted' : 'font-medium'}>{name}</span>
              </Td>
              <Td numeric>
                <RunCount count={runs} href={href()} />
              </Td>
              <Td numeric>
                <RunCount count={failed} href={href('failed')} />
              </Td>
              <Td numeric>
                <RunCount count={succeeded} href={href('succeeded')} />
              </Td>
              <Td numeric className="w-56">
                {failureRate === null ? (
                  <span className="text-muted">No known outcome</span>
                ) : (
                  <Link className="flex items-center justify-end gap-2" href={href('failed')}>
                    <span aria-hidden className="h-1.5 w-28 overflow-hidden rounded-full bg-sunken">
                      <span
                        className="block h-full bg-accent"
                        style={{ width: `${failureRate * 100}%` }}
                      />
                    </span>
                    <span className="link w-10">{formatPercent(failureRate)}</span>
                  </Link>
                )}
              </Td>
            </tr>
          );
        })}
      </Table>
    </Card>
  );
}
