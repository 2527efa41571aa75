import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { projectHref } from '@/components/ui/links';
import { Card, Page } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import { hiddenHeading, numeric, Table, Td } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { isAvailable } from '@/lib/core/api/releases';
import type { OutputOf } from '@/lib/core/api/routes';
import { formatBytes, plural } from '@/lib/core/format';
import { describeScan } from '@/lib/core/release/scan';
import type { ReleaseSummary } from '@/lib/core/release/summary';
import { Counts, LeftOutCounts } from './counts';
import { DownloadButton, WithdrawRelease } from './release-actions';
import { Unfinished } from './release-list';

interface Props {
  project: string;
  release: OutputOf<'GET /projects/{project}/releases/{release}'>;
}

function Figures({ summary: { counts, leftOut, splits } }: { summary: ReleaseSummary }): ReactNode {
  return (
    <div className="grid gap-4 md:grid-cols-3">
      <Card title="Holds">
        <Counts
          rows={[
            ['Runs', counts.runs],
            ['Final labels', counts.labels],
            ['Strict subset', counts.strict],
            ['Reviews', counts.reviews],
            ['Rulings', counts.rulings],
            ['Runs without their trace', counts.withheld],
            ['Runs with redacted text', counts.redacted],
          ]}
        />
      </Card>
      <Card title={`Splits, with seed ${splits.seed}`}>
        <Counts
          rows={[
            ['Train', counts.splits.train ?? 0],
            ['Validation', counts.splits.validation ?? 0],
            ['Test', counts.splits.test ?? 0],
            ...Object.entries(counts.slices).map(([share, runs]): [string, number] => [
              `${share}% training slice`,
              runs,
            ]),
          ]}
        />
      </Card>
      <Card title="Left out">
        <LeftOutCounts leftOut={leftOut} />
      </Card>
    </div>
  );
}

function Files({ project, release: { id, files, summary } }: Props): ReactNode {
  const images = summary?.counts.images
    ? ` The archive also holds ${plural(summary.counts.images, 'image')}.`
    : '';
  return (
    <Card flush title="Files" description={`README.md is the datasheet.${images}`}>
      <Table
        label="Files"
        columns={['Path', numeric('Size'), 'SHA-256', hiddenHeading('Download')]}
        bodyClassName="[&_td]:py-1"
      >
        {files.map(({ path, bytes, sha256 }) => (
          <tr key={path}>
            <Td className="font-mono text-xs">{path}</Td>
            <Td numeric>{formatBytes(bytes)}</Td>
            <Td className="font-mono text-xs text-muted" title={sha256}>
              {sha256.slice(0, 16)}
            </Td>
            <Td numeric>
              <DownloadButton
                project={project}
                release={id}
                path={path}
                size="sm"
                variant="ghost"
                aria-label={`Download ${path}`}
              />
            </Td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

export function ReleaseDetail({ project, release }: Props): ReactNode {
  const { id, name, createdAt, summary, bytes, withdrawnAt, withdrawalReason } = release;
  const unredacted = describeScan(release.unredacted);
  return (
    <Page
      title={`Release ${name}`}
      description={
        <>
          <Time value={createdAt} />
          {summary && (
            <>
              {` · ${formatBytes(bytes)} · `}
              <span className="font-mono text-xs wrap-anywhere">{summary.digest}</span>
            </>
          )}
        </>
      }
      actions={
        <>
          <ButtonLink href={projectHref(project, 'releases')}>All releases</ButtonLink>
          {isAvailable(release) && (
            <>
              <WithdrawRelease project={project} name={name} />
              <DownloadButton project={project} release={id} variant="primary">
                Download archive
              </DownloadButton>
            </>
          )}
        </>
      }
    >
      {summary ? (
        <>
          <div className="flex flex-col gap-2 empty:hidden">
            {withdrawnAt && (
              <Notice tone="danger">
                Withdrawn <Time value={withdrawnAt} />. It cannot be downloaded, compared or
                evaluated.
                {withdrawalReason && ` Reason: ${withdrawalReason}`}
              </Notice>
            )}
            {summary.warnings.map((warning) => (
              <Notice key={warning} tone="warn">
                {warning}
              </Notice>
            ))}
            <Notice tone="warn">
              {unredacted &&
                `It seems to hold ${unredacted}. To mask any, scan the project and cut another release.`}
            </Notice>
          </div>
          <Figures summary={summary} />
          {!withdrawnAt && <Files project={project} release={release} />}
        </>
      ) : (
        <Card>
          <Unfinished project={project} release={release} />
        </Card>
      )}
    </Page>
  );
}
